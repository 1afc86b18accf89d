import type { Thread } from "../api/types";
import { useStore } from "../state/store";
import { stateWords } from "../thread/state";
import { Spinner } from "../ui/Empty";
import { duration } from "../ui/format";
import { useNow } from "../ui/useNow";

/** The line under the last row that says what the thread is doing. */
export function Activity({ thread }: { thread: Thread }) {
  const opening = useStore((store) => store.log?.items.findLast(({ kind }) => kind === "prompt" || kind === "turn"));
  return (
    <div className="column absolute inset-x-0 bottom-6 flex h-6 items-center gap-2 text-muted">
      {(thread.state === "working" || thread.state === "waiting") && (
        <>
          <Spinner className="mx-[1.5px] text-accent-ink" />
          <span role="status">{stateWords[thread.state]}</span>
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
