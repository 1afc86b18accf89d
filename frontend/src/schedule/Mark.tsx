import { Check, CircleDashed, Clock, Pause, Play, Repeat, TriangleAlert, X, Zap, type LucideIcon } from "lucide-react";
import type { Schedule } from "../api/types";
import { isFailure, isLive } from "./words";

function iconOf({ state, outcome, repeats, due }: Schedule): LucideIcon {
  if (state === "pending") return repeats ? Repeat : due ? Clock : Zap;
  if (state === "done") return outcome === "completed" ? Check : isFailure(outcome) ? TriangleAlert : X;
  return { paused: Pause, queued: CircleDashed, running: Play, cancelled: X }[state];
}

function toneOf(schedule: Schedule) {
  if (isLive(schedule)) return "bg-accent/18 text-accent-ink";
  const troubled = schedule.reason || (schedule.state === "done" && isFailure(schedule.outcome));
  return troubled ? "bg-danger/10 text-danger" : "bg-hover text-muted";
}

/** A schedule's state as a shape. Its words go beside it. */
export function Mark({ schedule, className }: { schedule: Schedule; className: string }) {
  const Icon = iconOf(schedule);
  return (
    <span className={`grid shrink-0 place-items-center rounded-lg ${toneOf(schedule)} ${className}`}>
      <Icon />
    </span>
  );
}
