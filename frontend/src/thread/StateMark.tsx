import { CircleDashed, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { ThreadState } from "../api/types";
import { Spinner } from "../ui/Empty";

const marks: Record<ThreadState, ReactNode> = {
  idle: <span className="size-1.5 rounded-full border border-faint" />,
  working: <Spinner className="size-[11px] text-muted" />,
  "needs-you": <span className="size-2 rotate-45 rounded-[1.5px] bg-accent ring-3 ring-accent/25" />,
  waiting: <CircleDashed className="size-3 text-muted" />,
  failed: <TriangleAlert className="size-3 stroke-[2.25] text-danger" />,
};

/** A shape for each state. Its words go beside it. */
export function StateMark({ state }: { state: ThreadState }) {
  return (
    <span aria-hidden className="grid size-[15px] shrink-0 place-items-center">
      {marks[state]}
    </span>
  );
}
