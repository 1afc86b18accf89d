import type { Lane, ScheduleRun } from "../api/types";
import { isFailure } from "./words";

/** The midnights that bound seven of the reader's days, in milliseconds. */
export type Week = number[];

const daysBehind = 2;

/** The week around today, or one so many weeks from it. */
export function weekAround(now: number, shift = 0): Week {
  const today = new Date(now);
  const first = today.getDate() - daysBehind + 7 * shift;
  return Array.from({ length: 8 }, (_, day) => new Date(today.getFullYear(), today.getMonth(), first + day).getTime());
}

/** How far along the week a time is, from 0 to 1. A day is a seventh, even when the clocks change in it. */
export function placeIn(week: Week, time: number): number {
  const day = week.findLastIndex((midnight) => midnight <= time);
  const [from, until] = [week[day], week[day + 1]];
  if (from === undefined) return 0;
  return until === undefined ? 1 : (day + (time - from) / (until - from)) / 7;
}

/** In the order that they are drawn, so that a failure is never hidden. */
export const kinds = ["coming", "skipped", "done", "running", "failed"] as const;
export type Kind = (typeof kinds)[number];

/** Runs of one kind that are too close together to draw apart. */
export interface Stretch {
  kind: Kind;
  from: number;
  until: number;
  count: number;
}

/** About the width of a mark, where a week is at its narrowest. */
export const mergeMillis = 4 * 3_600_000;

export function kindOf({ outcome }: ScheduleRun): Kind {
  if (!outcome) return "running";
  return outcome === "completed" ? "done" : isFailure(outcome) ? "failed" : "skipped";
}

/** A lane's marks. However often its schedule runs, a week has at most 43 of each kind. */
export function stretchesOf({ runs, times }: Pick<Lane, "runs" | "times">): Stretch[] {
  const marks = [
    ...runs.map((run) => mark(kindOf(run), run.due, run.until, run.count)),
    ...times.map((time) => mark("coming", time)),
  ];
  const stretches: Stretch[] = [];
  for (const next of marks.sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || a.from - b.from)) {
    const last = stretches.at(-1);
    if (last?.kind === next.kind && next.from - last.until < mergeMillis) {
      last.until = Math.max(last.until, next.until);
      last.count += next.count;
    } else stretches.push(next);
  }
  return stretches;
}

const mark = (kind: Kind, from: string, until = from, count = 1): Stretch => ({
  kind,
  from: Date.parse(from),
  until: Date.parse(until),
  count,
});
