import { useState, type DragEvent, type KeyboardEvent } from "react";
import { create } from "zustand";
import type { Section, Thread } from "../api/types";
import { report } from "../ui/toast";
import type { Edge } from "./move";

interface Dragged {
  thread?: Thread;
  section?: Section;
}

export const useDragged = create<Dragged>(() => ({}));

const endDrag = () => useDragged.setState({}, true);

/** The props of something that moves when it is dragged, or with Alt and an arrow key. */
export const movable = (dragged: Dragged, step: (by: -1 | 1) => Promise<unknown>) => ({
  draggable: true,
  onDragStart(event: DragEvent) {
    // Safari starts no drag without data. A type of our own keeps text fields from taking it.
    event.dataTransfer.setData("application/x-osmia", "row");
    event.dataTransfer.effectAllowed = "move";
    // Chromium gives a drag up if the page changes while it starts.
    setTimeout(() => useDragged.setState(dragged, true));
  },
  onDragEnd: () => setTimeout(endDrag),
  onKeyDown(event: KeyboardEvent) {
    const by = arrowStep(event);
    if (!by || !event.altKey) return;
    event.preventDefault();
    step(by).catch(report);
  },
});

export const arrowStep = ({ key }: KeyboardEvent) => (key === "ArrowUp" ? -1 : key === "ArrowDown" ? 1 : undefined);

export interface Landing {
  at: Edge | "inside";
  drop(): Promise<unknown>;
}

const line = "before:absolute before:inset-x-1.5 before:z-10 before:h-0.5 before:rounded-full before:bg-accent";
const looks: Record<Landing["at"], string> = {
  before: `${line} before:-top-px`,
  after: `${line} before:-bottom-px`,
  inside: "rounded-lg bg-accent-wash ring-1 ring-accent ring-inset",
};

/** Makes an element a place to drop on. What land turns down goes to the enclosing place. */
export function useDrop(land: (dragged: Dragged, edge: Edge) => Landing | undefined) {
  const [at, setAt] = useState<Landing["at"]>();
  function landing(event: DragEvent) {
    const { top, height } = event.currentTarget.getBoundingClientRect();
    const edge = event.clientY < top + height / 2 ? "before" : "after";
    const found = event.defaultPrevented ? undefined : land(useDragged.getState(), edge);
    if (found) event.preventDefault();
    return found;
  }
  const hover = (event: DragEvent) => setAt(landing(event)?.at);
  const target = {
    onDragEnter: hover,
    onDragOver: hover,
    onDragLeave: () => setAt(undefined),
    onDrop(event: DragEvent) {
      setAt(undefined);
      const found = landing(event);
      // The row may leave the page as it moves, and then it never hears that its drag has ended.
      if (found) endDrag();
      found?.drop().catch(report);
    },
  };
  return { target, look: at ? looks[at] : "" };
}
