import { useMutationState } from "@tanstack/react-query";
import { ChevronDown, GitBranch } from "lucide-react";
import type { Thread } from "../../api/types";
import { Button } from "../../ui/Button";
import { Spinner } from "../../ui/Empty";
import { count } from "../../ui/format";
import { useNarrow } from "../../ui/media";
import { ButtonMenu, perform } from "../../ui/Menu";
import { refresh } from "../live";
import type { FolderRef, Standing } from "../types";
import { stepKey, stepsFor } from "./steps";

function summary({ branch, changed, base, ahead, behind, upstream, unpushed, unpulled }: Standing) {
  const facts = [
    changed && `${count(changed, "file")} uncommitted`,
    ahead && `${ahead} ahead of ${base}`,
    behind && `${behind} behind ${base}`,
    upstream && unpushed && `${unpushed} to push`,
    unpulled && `${unpulled} to pull`,
  ].filter(Boolean);
  return facts.join(" · ") || (branch ? `${branch} is up to date` : "Not on a branch");
}

/** One button for what moves the branch along, and a menu of all else that can be done with it. */
export function NextStep({ thread, at, standing }: { thread: Thread; at: FolderRef; standing: Standing }) {
  const [doing] = useMutationState({
    filters: { mutationKey: stepKey(at), status: "pending" },
    select: ({ state }) => String(state.variables),
  });
  const steps = stepsFor(thread, at, standing);
  const next = steps.find((step) => step.next === standing.next);
  // A phone's title bar has room for the menu alone.
  const main = !useNarrow() && (doing ?? next?.short);
  const trigger = (
    <Button
      look="quiet"
      aria-label="Git actions"
      title="Git actions"
      className={`gap-0.5! px-1.5! ${main ? "rounded-l-none border-l border-line" : ""}`}
    >
      {!main && (doing ? <Spinner /> : <GitBranch />)}
      <ChevronDown className="size-3" />
    </Button>
  );
  return (
    // Work done in the terminal below sends no event, so the button looks again as the pointer arrives.
    <div
      role="group"
      aria-label="Next step"
      onPointerEnter={refresh}
      className={`mx-1 flex shrink-0 rounded-md ${main ? "bg-raised shadow-control" : ""}`}
    >
      {main && (
        <Button
          look="quiet"
          title={summary(standing)}
          aria-disabled={Boolean(doing)}
          className="rounded-r-none text-ink!"
          onClick={() => !doing && next && perform(next)}
        >
          {doing ? <Spinner /> : next && <next.icon />}
          {main}
        </Button>
      )}
      <ButtonMenu trigger={trigger} align="end" heading={summary(standing)} actions={doing ? steps.slice(-1) : steps} />
    </div>
  );
}
