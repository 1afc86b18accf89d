import { createPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anchorOf, locate } from "../review/anchor";
import { between, gapBefore, lastGap, parsePatch, sideBySide, unfolded, type Line, type Side } from "./hunks";

const seeded = { seed: 1, numRuns: 300 };
// Some of these read like a patch's own syntax.
const row = fc.constantFrom("a", "b", "c", "", "-- x", "++ y", "@@ -1 +1 @@", "\\ z", "é\r");
const text = fc.tuple(fc.array(row, { maxLength: 30, size: "max" }), fc.boolean());
const file = text.map(([rows, ended]) => rows.join("\n") + (ended && rows.length > 0 ? "\n" : ""));

const hunksOf = (before: string, after: string) => parsePatch(createPatch("f", before, after, "", "", { context: 1 }));
const linesOf = (before: string, after: string) => hunksOf(before, after).flatMap((hunk) => hunk.lines);
const asSaved = (line: Line) => line.text + (line.crlf ? "\r" : "");

test("each line has the number and the text that it has in its file, in either layout", () => {
  fc.assert(
    fc.property(file, file, (before, after) => {
      const lines = linesOf(before, after);
      const rows = sideBySide(lines);
      for (const [column, side, whole] of [
        [0, "old", before],
        [1, "new", after],
      ] as [number, Side, string][]) {
        const own = lines.filter((line) => line[side]);
        expect(own.map(asSaved)).toEqual(own.map((line) => whole.split("\n")[(line[side] ?? 0) - 1]));
        expect(rows.flatMap((cells) => cells[column] ?? [])).toEqual(own);
      }
    }),
    seeded,
  );
});

test("an unfolded patch holds both files whole", () => {
  fc.assert(
    fc.property(file, file, (before, after) => {
      fc.pre(after !== "");
      const hunks = hunksOf(before, after);
      fc.pre(hunks.length > 0);
      expect(unfolded(hunks, after, [])).toEqual(hunks);
      const lines = unfolded(hunks, after, [...hunks.map(gapBefore), lastGap])?.flatMap((hunk) => hunk.lines) ?? [];
      const side = (name: Side) =>
        lines
          .filter((line) => line[name])
          .map(asSaved)
          .join("\n");
      expect([side("old"), side("new")]).toEqual([before, after].map((whole) => whole.replace(/\n$/, "")));
    }),
    seeded,
  );
  expect(unfolded(hunksOf("a\n", "b\n"), "changed since\n", [lastGap])).toBeUndefined();
});

test("no text makes the parser throw or invent lines", () => {
  const noise = fc.array(fc.oneof(row, fc.string(), fc.constantFrom("+", "-", " ", "@@ -0,0 +1,99999999999 @@")));
  fc.assert(
    fc.property(noise, (rows) => {
      expect(parsePatch(rows.join("\n")).flatMap((hunk) => hunk.lines).length).toBeLessThanOrEqual(rows.length);
    }),
    seeded,
  );
});

test("a comment finds the lines that it was written on, among others that read the same", () => {
  const side = fc.constantFrom<Side | undefined>("old", "new", undefined);
  fc.assert(
    fc.property(file, file, fc.nat(), fc.nat(), side, (before, after, from, to, side) => {
      const lines = linesOf(before, after);
      const picked = between(lines, from % lines.length, to % lines.length, side);
      fc.pre(picked.length > 0);
      const anchor = anchorOf(picked);
      expect(anchorOf(locate(anchor, lines) ?? [])).toEqual(anchor);
    }),
    seeded,
  );
});
