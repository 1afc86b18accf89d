import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronRight } from "lucide-react";
import { memo, useEffect, useId, useMemo, useRef, useState, type ComponentType, type KeyboardEvent } from "react";
import { toggled } from "../state/prefs";
import { revealed } from "../transcript/text";
import { Counts, Status } from "./diff/marks";
import { rowsOf, type Row } from "./tree";
import type { ChangedFile, LineCount } from "./types";

interface Props {
  files: ChangedFile[];
  counts?: Map<string, LineCount>;
  /** The path of the marked row. */
  current: string | undefined;
  onMove(row: Row): void;
  /** Ends each row. Space presses its checkbox. */
  Mark?: ComponentType<{ row: Row }>;
}

const rowHeight = 24;

export function FileTree({ files, counts, current, onMove, Mark }: Props) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [closed, setClosed] = useState<string[]>([]);
  const rows = useMemo(() => rowsOf(files, closed), [files, closed]);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 4,
    useFlushSync: false,
  });
  const at = rows.findIndex(({ path }) => path === current);
  useEffect(() => void (at >= 0 && list.scrollToIndex(at)), [at, list]);

  function press(row: Row) {
    if (row.folder) setClosed(toggled(closed, row.path));
    onMove(row);
  }
  function onKeyDown(event: KeyboardEvent) {
    const row = rows[at];
    const shut = row && closed.includes(row.path);
    const go = (to: Row | undefined) => to && onMove(to);
    const keys: Record<string, () => unknown> = {
      ArrowDown: () => go(rows[at + 1]),
      ArrowUp: () => go(rows[at - 1]),
      Home: () => go(rows[0]),
      End: () => go(rows.at(-1)),
      ArrowRight: () => (shut ? press(row) : go(rows[at + 1])),
      ArrowLeft: () =>
        row?.folder && !shut ? press(row) : go(rows.slice(0, at).findLast(({ depth }) => depth < (row?.depth ?? 0))),
      Enter: () => row && press(row),
      " ": () =>
        document
          .getElementById(id + at)
          ?.querySelector("input")
          ?.click(),
    };
    if (!keys[event.key] || event.target !== event.currentTarget) return;
    event.preventDefault();
    keys[event.key]?.();
  }

  const items = list.getVirtualItems();
  return (
    <div
      ref={scroller}
      role="tree"
      aria-label="Changed files"
      aria-activedescendant={items.some(({ index }) => index === at) ? id + at : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      className="min-h-0 overflow-y-auto px-1.5 pb-1.5 text-sm select-none [overflow-anchor:none]"
    >
      <div style={{ height: rows.length * rowHeight, paddingTop: items[0]?.start }}>
        {items.map(({ index }) => {
          const row = rows[index] as Row;
          const open = !closed.includes(row.path);
          return (
            <div
              key={row.path}
              id={id + index}
              role="treeitem"
              aria-level={row.depth + 1}
              aria-selected={index === at}
              aria-expanded={row.folder ? open : undefined}
              title={row.path}
              onClick={({ target }) => target instanceof HTMLInputElement || press(row)}
              style={{ height: rowHeight, paddingLeft: 4 + Math.min(row.depth, 8) * 12 }}
              className="flex items-center gap-1.5 rounded-md pr-1.5 hover:bg-hover aria-selected:bg-selected"
            >
              <Entry row={row} open={open} count={counts?.get(row.path)} Mark={Mark} />
            </div>
          );
        })}
      </div>
    </div>
  );
}

const Entry = memo(function Entry(props: { row: Row; open: boolean; count?: LineCount; Mark: Props["Mark"] }) {
  const { row, open, count, Mark } = props;
  return (
    <>
      {row.folder ? (
        <ChevronRight className={`mx-px size-3 text-muted ${open ? "rotate-90" : ""}`} />
      ) : (
        <Status status={(row.files[0] as ChangedFile).status} />
      )}
      <span className={`flex-1 truncate ${row.folder ? "text-muted" : ""}`}>{revealed(row.name)}</span>
      <Counts count={count} />
      {Mark && <Mark row={row} />}
    </>
  );
});
