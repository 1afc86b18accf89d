import type { Schedule } from "../api/types";
import { outcomeWords } from "../transcript/turn";
import { until } from "../ui/format";

export const isUpcoming = ({ state }: Schedule) => state !== "done" && state !== "cancelled";

export const canCancel = ({ state }: Schedule) => state === "pending" || state === "paused" || state === "queued";

export function scheduleWords(schedule: Schedule, now: number): string {
  switch (schedule.state) {
    case "pending":
      return schedule.next ? until(schedule.next, now) : "Waiting";
    case "paused":
      return "Paused";
    case "queued":
      return "Waiting for the thread";
    case "running":
      return "Running";
    case "cancelled":
      return "Cancelled";
    case "done":
      return outcomeWords[schedule.outcome ?? "completed"];
  }
}
