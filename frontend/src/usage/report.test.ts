import { expect, test } from "vitest";
import { barsOf, stepOf, ticksFor, type Report } from "./report";

const key = (id: string, others?: boolean) => ({ id, label: id, others });
const report = (since: string, until: string, rows: object[] = []) => ({ since, until, rows }) as Report;

test("every date has one bar, through a clock change and a year's end", () => {
  const dates = (since: string, until: string) => {
    const range = report(since, until);
    return barsOf(range, stepOf(range), "project", [], "usd").map(({ date }) => date);
  };
  expect(dates("2027-03-27", "2027-03-29")).toEqual(["2027-03-27", "2027-03-28", "2027-03-29"]);
  expect(dates("2026-10-31", "2027-03-05")).toEqual(["2026-10", "2026-11", "2026-12", "2027-01", "2027-02", "2027-03"]);
});

test("work outside any project keeps its stripe, apart from the others", () => {
  const row = (project: object, turns: number) => ({ group: { day: key("2027-01-02"), project }, turns });
  const rows = [row(key(""), 1), row(key("a"), 2), row(key("", true), 4)];
  const keys = [key("a"), key(""), key("", true)];
  expect(barsOf(report("2027-01-01", "2027-01-02", rows), "day", "project", keys, "turns")).toEqual([
    { date: "2027-01-01", parts: [0, 0, 0], total: 0 },
    { date: "2027-01-02", parts: [2, 1, 4], total: 7 },
  ]);
});

test("the axis is round, covers the highest bar and splits no turn", () => {
  expect(ticksFor(17.3, 0.01)).toEqual([0, 5, 10, 15, 20]);
  expect(ticksFor(2, 1)).toEqual([0, 1, 2]);
  expect(ticksFor(0, 0.01)).toEqual([0, 0.01]);
});
