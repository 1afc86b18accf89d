import type { Output } from "../api/client";
import type { Measure } from "../budget/limits";

export type Report = Output<"usage.report">;
export type Row = Report["rows"][number];
export type Key = Row["group"][string];
export type Step = "day" | "month";

export const dimensions = {
  project: "Project",
  harness: "Harness",
  source: "Source",
  model: "Model",
  thread: "Thread",
  schedule: "Schedule",
};
export type Dimension = keyof typeof dimensions;

/** How many values get a stripe of their own. The others share one more. */
export const stripes = 5;

/** One bar of the chart: its date, and a part for each stripe. */
export interface Bar {
  date: string;
  parts: number[];
  total: number;
}

const dayLength = 24 * 60 * 60_000;

// A report's dates are the daemon's. Read as UTC, they stay the same dates in any zone, and each has 24 hours.
const daysIn = ({ since, until }: Report) => (Date.parse(until) - Date.parse(since)) / dayLength + 1;

/** Past this many, the bars of days would be too thin to tell apart. */
export const stepOf = (report: Report): Step => (daysIn(report) > 124 ? "month" : "day");

function datesOf({ since, until }: Report, step: Step): string[] {
  const dates = [];
  const text = (date: Date) => date.toISOString().slice(0, step === "day" ? 10 : 7);
  for (const at = new Date(step === "day" ? since : since.slice(0, 7)); at <= new Date(until);) {
    dates.push(text(at));
    if (step === "day") at.setUTCDate(at.getUTCDate() + 1);
    else at.setUTCMonth(at.getUTCMonth() + 1);
  }
  return dates;
}

/** A bar for every date of a report by step and dimension, even one with no spending. The last key takes what matches none. */
export function barsOf(report: Report, step: Step, by: Dimension, keys: Key[], measure: Measure): Bar[] {
  const bars = new Map(datesOf(report, step).map((date) => [date, { date, parts: keys.map(() => 0), total: 0 }]));
  for (const { group, [measure]: value } of report.rows) {
    const bar = bars.get(group[step]?.id ?? "");
    if (!bar) continue;
    const own = group[by]?.others ? -1 : keys.findIndex(({ id }) => id === group[by]?.id);
    const stripe = own < 0 ? keys.length - 1 : own;
    bar.parts[stripe] = (bar.parts[stripe] ?? 0) + value;
    bar.total += value;
  }
  return [...bars.values()];
}

/** Round values from zero up to one that is not below the highest. */
export function ticksFor(highest: number, finest: number): number[] {
  const rough = Math.max(highest / 4, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  return Array.from({ length: Math.max(Math.ceil(highest / gap), 1) + 1 }, (_, index) => index * gap);
}

/** A day or a month in words. */
export function dateLabel(date: string, full = false): string {
  const day: Intl.DateTimeFormatOptions = { day: "numeric", ...(full && { weekday: "short", year: "numeric" }) };
  const parts = date.length > 7 ? day : ({ year: "numeric" } as const);
  return new Date(date).toLocaleDateString(undefined, { timeZone: "UTC", month: "short", ...parts });
}
