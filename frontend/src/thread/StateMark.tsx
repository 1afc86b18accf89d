import { CircleDashed, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { ThreadState } from "../api/types";

const marks: Record<ThreadState, ReactNode> = {
  idle: <span className="size-1.5 rounded-full border border-faint" />,
  working: (
    <span className="size-[11px] rounded-full border-[1.5px] border-accent-ink bg-linear-to-r from-transparent from-50% to-accent-ink to-50% bg-clip-content p-px" />
  ),
  "needs-you": <span className="size-2 rotate-45 rounded-[1.5px] bg-accent ring-3 ring-accent/25" />,
  waiting: <CircleDashed className="size-3 text-muted" />,
  failed: <TriangleAlert className="size-3 stroke-[2.25] text-danger" />,
};

const unreadMark = <span className="size-[7px] rounded-full bg-accent-ink" />;

/** A shape for each state. Its words go beside it. None moves: fifty animations would slow typing. */
export function StateMark({ state, unread }: { state: ThreadState; unread?: boolean }) {
  return (
    <span aria-hidden className="grid size-[15px] shrink-0 place-items-center">
      {unread && state === "idle" ? unreadMark : marks[state]}
    </span>
  );
}
