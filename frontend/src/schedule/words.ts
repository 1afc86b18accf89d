import type { Schedule, ScheduleRun } from "../api/types";
import { outcomeWords } from "../transcript/turn";
import { capital, until } from "../ui/format";

export const localZone = new Intl.DateTimeFormat().resolvedOptions().timeZone;

const checkedZones = new Map<string, boolean>();

/** A zone has several names, such as UTC and Etc/UTC, and the browser may not know a new one. */
function isLocal(timeZone: string): boolean {
  let local = checkedZones.get(timeZone);
  try {
    local ??= new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone === localZone;
  } catch {
    local = false;
  }
  checkedZones.set(timeZone, local);
  return local;
}

/** When it runs. The zone is named only where it is not the reader's. */
export function whenWords({ words, zone, when, trigger }: Schedule): string {
  if (!when) return capital(words);
  const also = trigger ? `, and ${trigger.kind === "files" ? "when files change" : "on a webhook"}` : "";
  return capital(words) + (isLocal(zone) ? "" : ` (${zone})`) + also;
}

export const endWords: Record<NonNullable<ScheduleRun["outcome"]>, string> = { ...outcomeWords, skipped: "Skipped" };

/** What it is doing, or when it next will. */
export function stateWords(schedule: Schedule, now: number): string {
  switch (schedule.state) {
    case "pending":
      return schedule.next ? capital(until(schedule.next, now)) : "Listening";
    case "paused":
      return "Paused";
    case "queued":
      return "Waiting to run";
    case "running":
      return "Running";
    case "cancelled":
      return schedule.due ? "Cancelled" : "Deleted";
    case "done":
      return schedule.outcome ? endWords[schedule.outcome] : "Did not run";
  }
}

export const isFailure = (outcome: ScheduleRun["outcome"]) => outcome === "failed" || outcome === "interrupted";

/** Whether it has a run under way or to come. */
export const isLive = ({ state }: Schedule) => state === "pending" || state === "queued" || state === "running";

/** What the owner has to change before a paused schedule can go on. */
export function obstacleOf({ unavailable, due }: Schedule, now: number) {
  if (unavailable) return "target";
  return due && Date.parse(due) <= now ? "time" : undefined;
}
