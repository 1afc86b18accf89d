import {
  ArrowDownToLine,
  ArrowRight,
  ArrowUpFromLine,
  Ban,
  GitCommitHorizontal,
  GitGraph,
  GitMerge,
  GitPullRequest,
  Sparkles,
  SquareArrowOutUpRight,
} from "lucide-react";
import type { ComponentProps } from "react";
import { call, messageOf, type Input, type Output } from "../../api/client";
import { queries } from "../../api/queries";
import type { Thread } from "../../api/types";
import { targetOf } from "../../tabs/selected";
import { grouped, type Action } from "../../ui/Menu";
import { Ask, showModal } from "../../ui/Modal";
import { act } from "../live";
import type { FolderRef, Standing } from "../types";
import { showPull, showScope } from "../view";
import { tell } from "./tell";
import type { WriteProps } from "./Write";

export interface Step extends Action {
  /** Its words on a button. */
  short?: string;
  /** It is the button's when the daemon names this as next. */
  next?: Standing["next"];
  /** It leads out of a merge that has stopped. */
  settles?: boolean;
}

export const stepKey = ({ thread, folder }: FolderRef) => ["step", thread, folder];

/** Runs slow work so that the button shows it, and tells of a failure. A second start meanwhile does nothing. */
async function working(at: FolderRef, doing: string, work: () => Promise<unknown>) {
  const mutationKey = stepKey(at);
  if (queries.isMutating({ mutationKey })) return;
  try {
    await queries.getMutationCache().build(queries, { mutationKey, mutationFn: work }).execute(doing);
  } catch (error) {
    const [title = "", ...output] = messageOf(error).split("\n\n");
    tell(title, output.join("\n\n"), "error");
  }
}

export const push = (at: FolderRef, force = false) =>
  working(at, "Pushing…", async () => {
    const { remote, branch, output } = await act("repo.push", { ...at, force });
    tell(`Pushed ${branch} to ${remote}`, output);
  });

function merged(at: FolderRef, { summary, conflicts }: Output<"repo.merge">) {
  if (conflicts?.length) showScope(at, { scope: "uncommitted" });
  else tell(summary.replace(/\.$/, ""));
}

const merge = (at: FolderRef, direction: Input<"repo.merge">["direction"], rebase = false) =>
  working(at, rebase ? "Rebasing…" : "Merging…", async () => {
    merged(at, await act("repo.merge", { ...at, direction, rebase }));
  });

const ask = (props: ComponentProps<typeof Ask>) => () => showModal(<Ask {...props} />);

const write = (props: WriteProps) => async () => {
  const { Write } = await import("./Write");
  showModal(<Write {...props} />);
};

export const editorStep = (at: FolderRef): Step => ({
  label: "Open in editor",
  icon: SquareArrowOutUpRight,
  run: () => call("editor.open", at),
});

type Maybe = Step | false | "" | 0 | undefined;

/** Everything that can be done with a branch as it stands. */
export function stepsFor(thread: Thread, at: FolderRef, standing: Standing): Step[] {
  const stopped = standing.operation || standing.conflicts?.length;
  const lists = stopped ? [settling(thread, at, standing)] : [sharing(at, standing), merging(at, standing)];
  return grouped(...lists.map((list) => list.filter((step) => !!step)), [editorStep(at)]);
}

function settling(thread: Thread, at: FolderRef, { operation, conflicts }: Standing): Maybe[] {
  const resolve = () => working(at, "Asking…", () => call("repo.resolve", { ...at, ...targetOf(thread) }));
  return [
    conflicts?.length && {
      label: "Ask the agent to resolve conflicts",
      short: "Resolve with agent",
      icon: Sparkles,
      next: "resolve",
      settles: true,
      run: resolve,
    },
    operation &&
      !conflicts?.length && {
        label: `Continue the ${operation}`,
        short: "Continue",
        icon: ArrowRight,
        next: "continue",
        settles: true,
        run: () => working(at, "Continuing…", async () => merged(at, await act("repo.continue", at))),
      },
    operation && {
      label: `Abort the ${operation}…`,
      short: "Abort…",
      icon: Ban,
      danger: true,
      settles: true,
      run: ask({
        title: `Abort the ${operation}?`,
        description: "The branch goes back to where it was, and uncommitted edits are kept as a discard.",
        confirm: "Abort",
        danger: true,
        submit: () => act("repo.abort", at),
      }),
    },
  ];
}

function sharing(at: FolderRef, standing: Standing): Maybe[] {
  const { changed, branch, head, remote, upstream, unpushed, unpulled, pullRequest, next } = standing;
  const pushable = branch && head && remote;
  return [
    changed && {
      label: "Commit…",
      short: "Commit",
      icon: GitCommitHorizontal,
      next: "commit",
      run: write({ at, standing }),
    },
    pushable &&
      (unpushed || !upstream) && {
        label: "Push",
        short: "Push",
        icon: ArrowUpFromLine,
        next: "push",
        run: () => push(at),
      },
    pushable &&
      (next === "force-push" || (unpushed && unpulled)) && {
        label: "Force push…",
        short: "Force push",
        icon: ArrowUpFromLine,
        next: "force-push",
        run: ask({
          title: `Replace ${upstream}?`,
          description:
            "Its commits give way to this branch's. This is refused if it has any that this branch never had.",
          confirm: "Force push",
          danger: true,
          submit: () => push(at, true),
        }),
      },
    upstream &&
      next !== "force-push" && {
        label: `Pull ${upstream}`,
        short: "Pull",
        icon: ArrowDownToLine,
        next: "pull",
        run: () => merge(at, "pull"),
      },
    pullRequest && {
      label: "View pull request",
      short: "View PR",
      icon: GitPullRequest,
      next: "view-pr",
      run: () => showPull(at.thread, pullRequest),
    },
    (!pullRequest || standing.pullState === "closed" || next === "create-pr") &&
      standing.forge &&
      standing.ahead && {
        label: "Create pull request…",
        short: "Create PR",
        icon: GitPullRequest,
        next: "create-pr",
        run: write({ at, standing, pullRequest: true }),
      },
  ];
}

function merging(at: FolderRef, { branch, base, ahead, behind }: Standing): Maybe[] {
  const land = (rebase: boolean) =>
    ask({
      title: `Land ${branch} on ${base}?`,
      description: `${base} gains this branch's commits${rebase ? ", rebased on its own" : ""}. Nothing is pushed.`,
      confirm: "Land",
      submit: () => merge(at, "land", rebase),
    });
  if (!branch || !base) return [];
  return [
    behind && { label: `Merge ${base} into this branch`, icon: GitMerge, run: () => merge(at, "update") },
    behind && { label: `Rebase on ${base}`, icon: GitGraph, run: () => merge(at, "update", true) },
    ahead && { label: `Land on ${base}…`, short: "Land", icon: GitMerge, next: "land", run: land(false) },
    ahead && behind && { label: `Rebase and land on ${base}…`, icon: GitGraph, run: land(true) },
  ];
}
