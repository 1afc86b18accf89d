import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import type { ScheduleRun } from "../api/types";
import { kindOf, kinds, placeIn, stretchesOf, weekAround } from "./week";

afterEach(() => vi.unstubAllEnvs());

const start = Date.UTC(2030, 0, 7);
const at = (minute: number) => new Date(start + minute * 60_000).toISOString();

const run = (minute: number, outcome: ScheduleRun["outcome"]): ScheduleRun => ({
  ...{ id: "", schedule: "", cause: "time", stage: "done", started: null },
  ...{ due: at(minute), count: 1, outcome },
});

test("a day is a seventh of the week, also when the clocks change in it", () => {
  vi.stubEnv("TZ", "Europe/Berlin");
  const week = weekAround(Date.parse("2030-03-31T12:00:00+02:00"));
  expect(week[0]).toBe(Date.parse("2030-03-29T00:00:00+01:00"));
  expect(placeIn(week, Date.parse("2030-04-01T00:00:00+02:00"))).toBe(3 / 7);
  expect([placeIn(week, 0), placeIn(week, Date.UTC(2031, 0))]).toEqual([0, 1]);
  expect(weekAround(Date.parse("2030-03-31T12:00:00+02:00"), 1)[0]).toBe(week[7]);
});

test("a run each minute is one bar, with a failure drawn over it", () => {
  const runs = Array.from({ length: 200 }, (_, minute) => run(minute, minute === 90 ? "failed" : "completed"));
  const times = Array.from({ length: 160 }, (_, hour) => at(200 + hour * 60));
  expect(stretchesOf({ runs, times }).map(({ kind, count }) => [kind, count])).toEqual([
    ["coming", 160],
    ["done", 199],
    ["failed", 1],
  ]);
});

test("every run is within one mark of its kind, and a week has few marks", () => {
  const outcome = fc.constantFrom(undefined, "completed", "failed", "stopped", "interrupted", "skipped");
  const someRun = fc.tuple(fc.nat(7 * 1440), outcome).map(([minute, outcome]) => run(minute, outcome));
  const holds = fc.property(fc.array(someRun, { maxLength: 200, size: "max" }), (runs) => {
    const stretches = stretchesOf({ runs, times: [] });
    expect(stretches.reduce((sum, { count }) => sum + count, 0)).toBe(runs.length);
    for (const kind of kinds) expect(stretches.filter((one) => one.kind === kind).length).toBeLessThanOrEqual(43);
    for (const run of runs) {
      const due = Date.parse(run.due);
      const around = stretches.filter(({ kind, from, until }) => kind === kindOf(run) && from <= due && due <= until);
      expect(around).toHaveLength(1);
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 30 });
});
