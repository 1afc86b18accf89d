import { useState, type ComponentProps, type PointerEvent } from "react";

/** Moves the rows of a list by a grip in each: dragged by any pointer, or with the arrow keys. */
export function useReorder(ids: string[], move: (id: string, to: number) => void) {
  const [drag, setDrag] = useState<{ id: string; to: number }>();

  function placeOf(event: PointerEvent) {
    const rows = [...(event.currentTarget.closest("ol")?.children ?? [])];
    const above = rows.filter((row) => row.getBoundingClientRect().bottom < event.clientY);
    return Math.min(above.length, ids.length - 1);
  }

  const moveTo = (id: string, to: number) => ids[to] !== undefined && ids[to] !== id && move(id, to);

  const grip = (id: string): ComponentProps<"button"> => ({
    onPointerDown(event) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      setDrag({ id, to: ids.indexOf(id) });
    },
    onPointerMove: (event) => drag && setDrag({ id, to: placeOf(event) }),
    onPointerUp: (event) => drag && moveTo(id, placeOf(event)),
    onLostPointerCapture: () => setDrag(undefined),
    onKeyDown(event) {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step) return;
      event.preventDefault();
      moveTo(id, ids.indexOf(id) + step);
    },
  });

  /** The classes that show a row being dragged, or the edge where it would land. */
  function look(id: string) {
    if (drag?.id === id) return "bg-hover";
    if (!drag || ids[drag.to] !== id) return "";
    return drag.to < ids.indexOf(drag.id)
      ? "shadow-[inset_0_2px_var(--color-accent)]"
      : "shadow-[inset_0_-2px_var(--color-accent)]";
  }

  return { grip, look };
}
