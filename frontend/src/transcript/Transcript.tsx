import { useMutation } from "@tanstack/react-query";
import { ArrowDown, MessageSquare } from "lucide-react";
import { useCallback, useEffect, useImperativeHandle, useMemo, useState, type Ref } from "react";
import type { Thread } from "../api/types";
import { toggled } from "../state/prefs";
import { useStore } from "../state/store";
import { readOlder } from "../state/sync";
import { isBusy } from "../thread/state";
import { Button } from "../ui/Button";
import { Empty, Spinner } from "../ui/Empty";
import { Activity } from "./Activity";
import { RowView } from "./RowView";
import { rowsOf, type Row } from "./rows";
import { useSelectedRows } from "./selection";
import { useRowList } from "./useRowList";

/** Older items are read when the reader is this many rows from the first. */
const readAhead = 40;

export interface TranscriptHandle {
  toEnd(): void;
}

interface Props {
  thread: Thread;
  ref: Ref<TranscriptHandle>;
}

export function Transcript({ thread, ref }: Props) {
  const log = useStore((store) => store.log);
  const inbox = useStore((store) => store.overview.inbox);
  const rows = useMemo(() => (log ? rowsOf(log, inbox) : []), [log, inbox]);
  if (rows.length > 0 || isBusy(thread))
    return <Rows ref={ref} thread={thread} rows={rows} more={log?.more ?? false} />;
  return (
    <Empty icon={MessageSquare} title="Nothing here yet">
      Send a prompt below. The work carries on if you close the window.
    </Empty>
  );
}

function Rows({ thread, rows, more, ref }: Props & { rows: Row[]; more: boolean }) {
  const selected = useSelectedRows(rows);
  const { scroller, list, follow } = useRowList(thread.id, rows, selected);
  const { letGo, holdIfAtEnd, toEnd } = follow;
  useImperativeHandle(ref, () => ({ toEnd }), [toEnd]);

  // Neither a selection nor a row that was just unfolded should slide away from the reader.
  const selecting = selected.length > 0;
  useEffect(() => {
    if (!selecting) return;
    letGo();
    return holdIfAtEnd;
  }, [selecting, letGo, holdIfAtEnd]);
  const [unfolded, setUnfolded] = useState<string[]>([]);
  const toggle = useCallback(
    (key: string) => {
      letGo();
      setUnfolded((keys) => toggled(keys, key));
      // The row is measured during the next frame.
      requestAnimationFrame(() => requestAnimationFrame(holdIfAtEnd));
    },
    [letGo, holdIfAtEnd],
  );

  return (
    <>
      <div
        ref={scroller}
        role="region"
        aria-label="Transcript"
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto outline-none [overflow-anchor:none] [scrollbar-gutter:stable_both-edges]"
      >
        <div className="relative" style={{ height: list.getTotalSize() }}>
          {more && (list.range?.startIndex ?? Infinity) < readAhead && <Older key={rows[0]?.key} />}
          {list.getVirtualItems().map(({ key, index, start }) => (
            <div
              key={key}
              ref={list.measureElement}
              data-index={index}
              data-row={key}
              className="column absolute inset-x-0"
              style={{ top: start }}
            >
              <RowView
                row={rows[index] as Row}
                last={index === rows.length - 1 && !isBusy(thread) && !thread.archived}
                unfolded={unfolded.includes(String(key))}
                toggle={toggle}
              />
            </div>
          ))}
          <Activity thread={thread} />
        </div>
      </div>
      <div className="pointer-events-none absolute inset-x-3 bottom-0 h-5 bg-linear-to-t from-canvas" />
      {follow.away && <Jump needed={thread.state === "needs-you"} jump={toEnd} />}
    </>
  );
}

function Jump({ needed, jump }: { needed: boolean; jump(): void }) {
  return (
    <Button
      look={needed ? "primary" : "plain"}
      onClick={jump}
      className="absolute inset-x-0 bottom-3 mx-auto w-fit animate-late rounded-full! pr-3"
    >
      <ArrowDown className="size-3.5" />
      {needed ? "Go to the approval" : "Latest"}
    </Button>
  );
}

/** Reads the page before the first row as soon as it shows. */
function Older() {
  const { mutate, isError } = useMutation({ mutationFn: readOlder });
  useEffect(() => mutate(), [mutate]);
  return (
    <div className="absolute inset-x-0 top-1 z-10 flex justify-center text-muted">
      {isError ? <Button onClick={() => mutate()}>Earlier messages did not load. Try again</Button> : <Spinner />}
    </div>
  );
}
