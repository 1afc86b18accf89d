import { useRef, type PointerEvent } from "react";

interface Props {
  label: string;
  /** The edge of the pane that this sits on. The pane must be positioned. */
  edge: keyof typeof places;
  size: number;
  min: number;
  max: number;
  onResize(size: number): void;
}

const places = {
  right: "inset-y-0 -right-0.5 w-1 cursor-col-resize",
  left: "inset-y-0 -left-0.5 w-1 cursor-col-resize",
  top: "inset-x-0 -top-0.5 h-1 cursor-row-resize",
};

const steps: Record<string, number> = { ArrowRight: 16, ArrowUp: 16, ArrowLeft: -16, ArrowDown: -16 };

export function Resizer({ label, edge, size, min, max, onResize }: Props) {
  const grip = useRef(0);
  const way = edge === "left" ? -1 : 1;
  const position = (event: PointerEvent) => (edge === "top" ? -event.clientY : way * event.clientX);
  const resize = (to: number) => onResize(Math.round(Math.max(min, Math.min(max, to))));
  return (
    <div
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={edge === "top" ? "horizontal" : "vertical"}
      aria-valuenow={size}
      aria-valuemin={min}
      aria-valuemax={max}
      className={`absolute z-10 touch-none transition-colors delay-100 select-none hover:bg-accent/70 active:bg-accent ${places[edge]}`}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        grip.current = size - position(event);
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId)) resize(grip.current + position(event));
      }}
      onKeyDown={(event) => resize(size + way * (steps[event.key] ?? 0))}
    />
  );
}
