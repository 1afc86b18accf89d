import fc from "fast-check";
import { expect, test } from "vitest";
import type { Change, Item } from "../api/types";
import { applyToLog, logFrom, withOlder } from "./log";

const item = (id: string, seq: number, text = id): Item => ({ id, seq, text, kind: "reply", time: "" });
const page = (items: Item[], more = false) => ({ conversation: "c", items, more });
const after = (...changes: Change[]) => changes.reduce(applyToLog, logFrom("t", page([])));

test("deltas grow a live item until the stored one replaces it", () => {
  const streaming: Change[] = [
    { topic: "live", id: "a", item: item("a", 0, "one") },
    { topic: "delta", id: "a", text: " two" },
  ];
  expect(after(...streaming).live).toEqual([item("a", 0, "one two")]);
  const stored = after(...streaming, { topic: "item", item: item("a", 7, "one two three") });
  expect(stored).toMatchObject({ live: [], items: [item("a", 7, "one two three")] });
});

test("late live events leave a stored item alone", () => {
  const log = after(
    { topic: "item", item: item("a", 1, "whole") },
    { topic: "live", id: "a", item: item("a", 0, "wh") },
    { topic: "delta", id: "a", text: "ole" },
    { topic: "live", id: "a", gone: true },
  );
  expect(log).toMatchObject({ live: [], items: [item("a", 1, "whole")] });
});

test("a live item can be withdrawn, and a queue emptied", () => {
  expect(after({ topic: "live", id: "a", item: item("a", 0) }, { topic: "live", id: "a", gone: true }).live).toEqual(
    [],
  );
  expect(after({ topic: "queue" }).queue).toEqual([]);
});

test("overlapping pages and repeated events give each item once, in order", () => {
  const all = Array.from({ length: 30 }, (_, index) => item(`i${index}`, 2 * index + 1));
  const step = fc.record({ older: fc.boolean(), overlap: fc.nat(5), fresh: fc.nat(5) });
  const property = fc.property(fc.array(step), (steps) => {
    let [from, to] = [14, 16];
    let log = logFrom("t", page(all.slice(from, to), true));
    for (const { older, overlap, fresh } of steps) {
      if (older) {
        const end = Math.min(to, from + overlap);
        from = Math.max(0, from - fresh);
        log = withOlder(log, page(all.slice(from, end), from > 0));
      } else {
        const events = all.slice(Math.max(from, to - overlap), (to += fresh));
        log = events.reduce((log, item) => applyToLog(log, { topic: "item", item }), log);
      }
    }
    expect(log).toMatchObject({ items: all.slice(from, to), more: from > 0 });
  });
  fc.assert(property, { seed: 2 });
});
