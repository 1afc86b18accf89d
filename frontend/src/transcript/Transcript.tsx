import { useMutation } from "@tanstack/react-query";
import { defaultRangeExtractor, useVirtualizer, type Range } from "@tanstack/react-virtual";
import { ArrowDown, MessageSquare } from "lucide-react";
import {
  useCallback,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type Ref,
  type RefObject,
} from "react";
import type { Thread } from "../api/types";
import { toggled } from "../state/prefs";
import { useStore } from "../state/store";
import { readOlder } from "../state/sync";
import { isBusy } from "../thread/state";
import { Button, IconButton } from "../ui/Button";
import { Empty, Spinner } from "../ui/Empty";
import { Activity } from "./Activity";
import { savedPlace, savePlace } from "./place";
import { RowView } from "./RowView";
import { estimateHeight, rowsOf, seqOf, type Row } from "./rows";
import { useFollow } from "./useFollow";
import { useSelectedRows } from "./useSelectedRows";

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
  const scroller = useRef<HTMLDivElement>(null);
  const [anchor, focus] = useSelectedRows();
  const selected = [anchor, focus]
    .map((key) => (key ? rows.findIndex((row) => row.key === key) : -1))
    .filter((index) => index >= 0);
  const { list, follow } = useRowList(thread.id, rows, scroller, selected);
  const [unfolded, setUnfolded] = useState<string[]>([]);
  const { letGo, toEnd } = follow;
  const toggle = useCallback(
    (key: string) => {
      letGo();
      setUnfolded((keys) => toggled(keys, key));
    },
    [letGo],
  );
  useImperativeHandle(ref, () => ({ toEnd }), [toEnd]);
  useEffect(() => {
    if (anchor ?? focus) letGo();
  }, [anchor, focus, letGo]);

  const shown = list.getVirtualItems();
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
          {more && (list.range?.startIndex ?? Infinity) < 15 && <Older key={rows[0]?.key} />}
          {shown.map(({ key, index, start }) => (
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
                selected={selected.includes(index)}
                unfolded={unfolded.includes(String(key))}
                toggle={toggle}
              />
            </div>
          ))}
          <Activity thread={thread} />
        </div>
      </div>
      {follow.away && (
        <IconButton
          label="Jump to the latest"
          icon={ArrowDown}
          onClick={toEnd}
          className="absolute inset-x-0 bottom-3 mx-auto size-8 rounded-full! bg-raised! shadow-float"
        />
      )}
    </>
  );
}

/** Lays out only the rows near the screen and the selected ones. It starts where the owner left off, or at the end. */
function useRowList(thread: string, rows: Row[], scroller: RefObject<HTMLDivElement | null>, selected: number[]) {
  const [place] = useState(() => {
    const saved = savedPlace(thread);
    const index = rows.findIndex((row) => seqOf(row) === saved?.seq);
    return saved && index >= 0 ? { index, offset: saved.offset } : undefined;
  });
  const follow = useFollow(scroller, !place);
  const [first, last] = [Math.min(...selected), Math.max(...selected)];
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => estimateHeight(rows[index]),
    initialOffset: () =>
      rows.slice(0, place?.index).reduce((sum, row) => sum + estimateHeight(row), place ? padding + place.offset : 0),
    rangeExtractor: useCallback(
      (range: Range) => {
        const held = Array.from({ length: last - first + 1 }, (_, index) => first + index);
        return [...new Set([...defaultRangeExtractor(range), ...held])].sort((a, b) => a - b);
      },
      [first, last],
    ),
    // This holds the reader's row still when older ones arrive. Following the end is left to useFollow.
    anchorTo: "end",
    scrollEndThreshold: -Infinity,
    overscan: 4,
    paddingStart: padding,
    paddingEnd: 56,
  });
  useLayoutEffect(() => follow.settle());
  useEffect(() => {
    const top = list.scrollOffset ?? 0;
    const row = follow.held.current || !follow.away ? undefined : list.getVirtualItemForOffset(top);
    const seq = seqOf(row && rows[row.index]);
    savePlace(thread, row && seq ? { seq, offset: top - row.start } : undefined);
  });
  return { list, follow };
}

const padding = 20;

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
