import { useEffect, useEffectEvent, useState, type KeyboardEvent, type MouseEvent, type PointerEvent } from "react";
import { between, type Line, type Side } from "./hunks";

function lineAt(target: EventTarget | undefined) {
  const { line, side } = (target as HTMLElement | undefined)?.closest<HTMLElement>("[data-line]")?.dataset ?? {};
  return line === undefined ? undefined : { index: Number(line), side: side as Side | undefined };
}

const inGutter = (target: EventTarget) => Boolean((target as HTMLElement).closest("button.diff-gutter"));

/** Picks lines by their numbers: with a click, a drag or a Shift-click, or with the arrows, Shift and Enter. */
export function usePick(lines: Line[], onPick: ((lines: Line[]) => void) | undefined) {
  const [range, setRange] = useState<{ from: number; to: number; side?: Side; dragging?: boolean }>();
  const [last, setLast] = useState<number>();
  const picked = range ? between(lines, range.from, range.to, range.side) : [];
  function finish(chosen: Line[]) {
    setLast(chosen[0]?.index);
    setRange(undefined);
    if (chosen.length > 0) onPick?.(chosen);
  }
  const drop = useEffectEvent((event: Event) => finish(event.type === "pointerup" ? picked : []));
  useEffect(() => {
    if (!range?.dragging) return;
    const over = new AbortController();
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (event) => drop(event), over);
    return () => over.abort();
  }, [range?.dragging]);

  const handlers = {
    onPointerDown(event: PointerEvent<HTMLElement>) {
      const at = lineAt(event.target);
      event.currentTarget.dataset.side = at?.side ?? "";
      if (!at || event.button !== 0 || !inGutter(event.target)) return;
      event.preventDefault();
      setRange({ from: (event.shiftKey ? last : undefined) ?? at.index, to: at.index, side: at.side, dragging: true });
    },
    onPointerOver({ target }: PointerEvent) {
      const at = lineAt(target);
      if (at && range?.dragging) setRange({ ...range, to: at.index });
    },
    onClick({ target, detail }: MouseEvent) {
      const at = lineAt(target);
      if (at && detail === 0 && inGutter(target)) finish(range ? picked : between(lines, at.index, at.index));
    },
    onKeyDown(event: KeyboardEvent<HTMLElement>) {
      const at = lineAt(event.target);
      if (!at || !inGutter(event.target)) return;
      if (event.key === "Escape") setRange(undefined);
      const next = neighbour(event, at.side);
      if (!next) return;
      event.preventDefault();
      next.focus();
      const to = lineAt(next);
      setRange(event.shiftKey && to ? { from: range?.from ?? at.index, to: to.index, side: to.side } : undefined);
    },
  };
  return { picked, handlers };
}

function neighbour({ key, target, currentTarget }: KeyboardEvent<HTMLElement>, side: Side | undefined) {
  const here = target as HTMLElement;
  if (key === "ArrowLeft" || key === "ArrowRight") {
    return here
      .closest(".diff-row")
      ?.querySelector<HTMLElement>(`[data-side=${key === "ArrowLeft" ? "old" : "new"}] > button`);
  }
  if (key !== "ArrowUp" && key !== "ArrowDown") return undefined;
  const column = [
    ...currentTarget.querySelectorAll<HTMLElement>(`.diff-line${side ? `[data-side=${side}]` : ""} > button`),
  ];
  return column[column.indexOf(here) + (key === "ArrowUp" ? -1 : 1)];
}
