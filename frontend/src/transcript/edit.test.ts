import fc from "fast-check";
import { expect, test } from "vitest";
import { condensed, editLines, editSize } from "./edit";

test("only the lines that differ are marked", () => {
  const input = "a.c\n-same\n---x;\n+same\n+++x;\n+\n";
  expect(editLines(input).map(({ sign, text }) => sign + text)).toEqual(["a.c", " same", "---x;", "+++x;", "+"]);
  expect(editSize(input)).toEqual({ added: 2, removed: 1 });
});

test("both versions can be read back from what is shown", () => {
  const lines = fc.array(fc.constantFrom("a", "b", "", "-c", "+d"), { minLength: 1, maxLength: 600, size: "max" });
  const property = fc.property(lines, lines, (before, after) => {
    const shown = editLines([...before.map((line) => `-${line}\n`), ...after.map((line) => `+${line}\n`)].join(""));
    const without = (sign: string) => shown.filter((line) => line.sign !== sign).map(({ text }) => text);
    expect([without("+"), without("-")]).toEqual([before, after]);
  });
  fc.assert(property, { seed: 2, numRuns: 30 });
});

test("kept lines far from a change are left out", () => {
  const file = (sign: string, middle: string) =>
    [..."abcdefg", middle, ..."hijklmn"].map((line) => `${sign}${line}\n`).join("");
  const shown = condensed(editLines(file("-", "X") + file("+", "Y")));
  expect(shown.map(({ text }) => text).join("")).toBe("⋯defgXYhijk⋯");
});

test("a patch keeps its context, and its headings are put in words", () => {
  const patch = "@@ Edit a.go @@\n@@ -7,3 +9,3 @@ func f()\n \tkept\n\n-old\n+new\n@@ Add File: b\n+one\n@@\n-gone\n";
  expect(editLines(patch).map(({ sign, text }) => `${sign}|${text}`)).toEqual([
    "|Edit a.go",
    "|Line 9 func f()",
    " |\tkept",
    " |",
    "-|old",
    "+|new",
    "|Add File: b",
    "+|one",
    "|⋯",
    "-|gone",
  ]);
  expect(editSize(patch)).toEqual({ added: 2, removed: 2 });
});
