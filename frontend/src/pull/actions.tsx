import {
  Eye,
  GitBranch,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
  Link,
  Pencil,
  SquareArrowOutUpRight,
} from "lucide-react";
import type { Input } from "../api/client";
import { copyText, openOutside } from "../api/desktop";
import { grouped, type Action } from "../ui/Menu";
import { Ask, showModal } from "../ui/Modal";
import { offerUndo } from "../ui/toast";
import { change, type Shown } from "./data";
import { Merge } from "./Merge";
import { nameOf, type Pull } from "./types";

const edit = ({ url }: Pull, fields: Input<"pull.edit">) => change("pull.edit", { pull: url, ...fields });

/** What can be done to a pull request's state, with the usual next step first. */
export function stateActions({ pull, seen }: Shown): Action[] {
  const { state, draft, mine, allows } = pull;
  if (state === "merged" || !(mine || allows.canPush)) return [];
  if (state === "closed") return [{ label: "Reopen", icon: GitPullRequest, run: () => edit(pull, { open: true }) }];
  const close: Action = {
    label: "Close",
    icon: GitPullRequestClosed,
    danger: true,
    async run() {
      await edit(pull, { open: false });
      offerUndo(`Closed ${nameOf(pull.id)}`, () => edit(pull, { open: true }));
    },
  };
  if (draft) return [{ label: "Ready for review", icon: Eye, run: () => edit(pull, { draft: false }) }, close];
  const merge = { label: "Merge…", icon: GitMerge, run: () => showModal(<Merge pull={pull} head={seen} />) };
  return [
    ...(allows.canPush ? [merge] : []),
    { label: "Convert to draft", icon: GitPullRequestDraft, run: () => edit(pull, { draft: true }) },
    close,
  ];
}

export function pullActions(shown: Shown): Action[] {
  const { pull } = shown;
  const retitle = (
    <Ask
      title="Edit the title"
      field={{ label: "Title", value: pull.title, maxLength: 250 }}
      confirm="Save"
      submit={(title) => edit(pull, { title })}
    />
  );
  return grouped(
    [
      ...(pull.mine || pull.allows.canPush
        ? [{ label: "Edit the title…", icon: Pencil, run: () => showModal(retitle) }]
        : []),
      { label: "Copy link", icon: Link, run: () => copyText(pull.url) },
      { label: "Copy branch name", icon: GitBranch, run: () => copyText(pull.head.branch) },
      { label: "Open on GitHub", icon: SquareArrowOutUpRight, run: () => openOutside(pull.url) },
    ],
    stateActions(shown),
  );
}
