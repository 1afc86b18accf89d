import { useRef, type PointerEvent } from "react";

interface Props {
  label: string;
  /** The edge of the pane that this sits on. The pane must be positioned. */
  edge: "right" | "top";
  size: number;
  min: number;
  max: number;
  onResize(size: number): void;
}

const steps: Record<string, number> = { ArrowRight: 16, ArrowUp: 16, ArrowLeft: -16, ArrowDown: -16 };

export function Resizer({ label, edge, size, min, max, onResize }: Props) {
  const grip = useRef(0);
  const position = (event: PointerEvent) => (edge === "right" ? event.clientX : -event.clientY);
  const resize = (to: number) => onResize(Math.round(Math.max(min, Math.min(max, to))));
  const place =
    edge === "right" ? "inset-y-0 -right-0.5 w-1 cursor-col-resize" : "inset-x-0 -top-0.5 h-1 cursor-row-resize";
  return (
    <div
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={edge === "right" ? "vertical" : "horizontal"}
      aria-valuenow={size}
      aria-valuemin={min}
      aria-valuemax={max}
      className={`absolute z-10 touch-none transition-colors delay-100 select-none hover:bg-accent/70 active:bg-accent ${place}`}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        grip.current = size - position(event);
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId)) resize(grip.current + position(event));
      }}
      onKeyDown={(event) => resize(size + (steps[event.key] ?? 0))}
    />
  );
}
