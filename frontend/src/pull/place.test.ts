import fc from "fast-check";
import { expect, test } from "vitest";
import { between, parsePatch } from "../changes/diff/hunks";
import { inOneHunk, linesAt, spanOf } from "./place";

const lines = parsePatch("@@ -10,4 +20,4 @@\n a\n-b\n-c\n+B\n+C\n d\n").flatMap((hunk) => hunk.lines);

test("removed lines go by their old numbers, and all else by the new", () => {
  expect(spanOf(between(lines, 0, 0))).toEqual({ line: 20, old: false });
  expect(spanOf(between(lines, 0, 2))).toEqual({ startLine: 10, line: 12, old: true });
  expect(spanOf(between(lines, 1, 4))).toEqual({ startLine: 21, line: 22, old: false });
  expect(linesAt({ line: 24 }, lines)).toBeUndefined();
  expect(linesAt({ line: 0 }, lines)).toBeUndefined();
});

test("a range across hunks is cut to the last", () => {
  const hunks = parsePatch("@@ -1 +1,2 @@\n a\n+b\n@@ -9 +10,2 @@\n y\n+z\n");
  const all = hunks.flatMap((hunk) => hunk.lines);
  expect(spanOf(inOneHunk(all, hunks))).toEqual({ startLine: 10, line: 11, old: false });
});

test("a span leads back to lines that were picked", () => {
  const index = fc.nat(lines.length - 1);
  fc.assert(
    fc.property(index, index, (from, to) => {
      const picked = between(lines, from, to);
      const found = linesAt(spanOf(picked), lines) ?? [];
      expect(found).not.toEqual([]);
      expect(found.filter((line) => !picked.includes(line))).toEqual([]);
    }),
    { seed: 1 },
  );
});
