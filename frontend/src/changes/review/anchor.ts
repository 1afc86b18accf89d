import type { Line } from "../diff/hunks";
import type { LineComment } from "../types";

export type Anchor = Pick<LineComment, "line" | "endLine" | "old" | "quote">;

/** A line of generated code could fill the browser's storage, and the prompt. */
const maxQuoted = 500;

/** Says where some lines are: by their new numbers, unless they were all removed. */
export function anchorOf(lines: Line[]): Anchor {
  const kept = lines.flatMap((line) => line.new ?? []);
  const numbers = kept.length > 0 ? kept : lines.map((line) => line.old);
  const quote = lines.map(({ sign, text }) => sign + text.slice(0, maxQuoted)).join("\n");
  return { line: numbers[0], endLine: numbers.at(-1), old: kept.length === 0, quote };
}

/** Finds the quoted lines in a patch that may have changed since: the nearest run that reads the same. */
export function locate({ line = 0, old, quote }: Anchor, lines: Line[]): Line[] | undefined {
  if (quote === undefined) return undefined;
  const rows = quote.split("\n");
  // A line that was added may since have been committed, and is still the same line.
  const same = (row: string, found: Line | undefined) =>
    found?.text.slice(0, maxQuoted) === row.slice(1) && (found.sign === "-") === (row[0] === "-");
  // A range picked in one column of the split layout skips the other's lines.
  const pools = [lines, lines.filter((other) => other.new), lines.filter((other) => other.old)];
  let best: { run: Line[]; distance: number } | undefined;
  for (const pool of pools) {
    for (let at = 0; at < pool.length; at++) {
      if (!rows.every((row, offset) => same(row, pool[at + offset]))) continue;
      const run = pool.slice(at, at + rows.length);
      const distance = Math.abs((run.find((other) => old || other.new)?.[old ? "old" : "new"] ?? 0) - line);
      if (!best || distance < best.distance) best = { run, distance };
    }
  }
  return best?.run;
}

export function whereText({ line, endLine, old }: Anchor) {
  if (!line) return "Whole file";
  const lines = endLine && endLine > line ? `lines ${line}–${endLine}` : `line ${line}`;
  return old ? `Removed ${lines}` : lines.replace("l", "L");
}
