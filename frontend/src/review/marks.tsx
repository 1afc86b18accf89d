import { Ban, Check, ChevronRight, CirclePause, Hourglass, ScanSearch } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Markdown } from "../markdown/Markdown";
import { revealed } from "../transcript/text";
import { Spinner } from "../ui/Empty";
import type { Claim, Priority, ReviewSummary } from "./types";
import { headline, placeText, priorities } from "./words";

const marks: Record<ReviewSummary["state"], ReactNode> = {
  running: <Spinner />,
  waiting: <Hourglass />,
  paused: <CirclePause className="text-danger" />,
  ready: <ScanSearch className="text-accent-ink" />,
  submitting: <Spinner />,
  submitted: <Check className="text-good" />,
  cancelled: <Ban />,
};

/** A shape for a review's state. Its words go beside it. */
export const ReviewMark = ({ state }: Pick<ReviewSummary, "state">) => (
  <span aria-hidden className="grid size-9 shrink-0 place-items-center rounded-lg bg-hover text-muted">
    {marks[state]}
  </span>
);

const tones: Record<Priority, string> = {
  P0: "bg-danger text-canvas",
  P1: "bg-danger-wash text-danger",
  P2: "bg-accent-wash text-accent-ink",
  P3: "bg-hover text-muted",
};

export const PriorityTag = ({ priority }: { priority: Priority }) => (
  <span
    title={`${priorities[priority]} priority`}
    className={`shrink-0 rounded-sm px-1.5 py-px text-xs font-semibold ${tones[priority]}`}
  >
    {priority}
  </span>
);

/** A claim in a list: its priority, what it says and where. */
export function ClaimLine({ claim, children }: { claim: Claim; children?: ReactNode }) {
  return (
    <span className="flex min-w-0 flex-1 items-baseline gap-2 text-left">
      <PriorityTag priority={claim.priority} />
      <span className="min-w-0 flex-1">
        <span className="line-clamp-2 wrap-anywhere">{headline(claim)}</span>
        <span className="flex flex-wrap items-center gap-x-2 text-sm text-muted">
          <span title={placeText(claim)} className="max-w-full truncate">
            {placeText(claim)}
          </span>
          {children}
        </span>
      </span>
    </span>
  );
}

export function ClaimText({ claim: { body, evidence } }: { claim: Claim }) {
  return (
    <div className="flex min-w-0 flex-col gap-2 *:text-base/[1.54]">
      {body && <Markdown text={body} streaming={false} />}
      {evidence && (
        <p className="border-l-2 border-line pl-2.5 wrap-anywhere whitespace-pre-wrap text-muted">
          <span className="font-medium">Evidence: </span>
          {revealed(evidence)}
        </p>
      )}
    </div>
  );
}

/** A row that opens. What is inside is drawn only then, since a review may have hundreds. */
export function Fold({ head, children }: { head: ReactNode; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex w-full items-center gap-2 rounded-lg px-4 py-2"
      >
        {head}
        <ChevronRight className={`size-3 text-muted ${open ? "rotate-90" : ""}`} />
      </button>
      {open && <div className="flex flex-col gap-3 px-4 pb-3">{children}</div>}
    </div>
  );
}
