import type { Conversation } from "../api/types";
import { useStore } from "../state/store";
import { stateWords } from "../thread/state";
import { Spinner } from "../ui/Empty";
import { duration } from "../ui/format";
import { useNow } from "../ui/useNow";

/** The line under the last row that says that the agent is at work. */
export function Activity({ state }: Pick<Conversation, "state">) {
  const opening = useStore((store) =>
    store.log?.items.findLast(({ kind, steered }) => (kind === "prompt" && !steered) || kind === "turn"),
  );
  return (
    <div className="column absolute inset-x-0 bottom-6 flex h-6 items-center gap-2 text-muted">
      {state === "working" && (
        <>
          <Spinner className="mx-[1.5px] text-accent-ink" />
          <span role="status">{stateWords[state]}</span>
          {opening?.kind === "prompt" && <Elapsed since={opening.time} />}
        </>
      )}
    </div>
  );
}

function Elapsed({ since }: { since: string }) {
  const elapsed = useNow(1000) - Date.parse(since);
  return elapsed >= 1000 && <span className="text-sm tabular-nums">{duration(elapsed)}</span>;
}
