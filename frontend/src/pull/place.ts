import type { Hunk, Line } from "../changes/diff/hunks";
import { whereText } from "../changes/review/anchor";

/** Some lines of a file, as GitHub numbers them. */
export interface Span {
  line: number;
  startLine?: number;
  old?: boolean;
}

/** Where picked lines are: by their new numbers, unless it takes the old ones to name a removed line. */
export function spanOf(lines: Line[]): Span {
  const old = !lines.some(({ sign }) => sign === "+") && lines.some(({ sign }) => sign === "-");
  const numbers = lines.flatMap((line) => line[old ? "old" : "new"] ?? []);
  return { line: numbers.at(-1) ?? 0, startLine: numbers.length > 1 ? numbers[0] : undefined, old };
}

/** GitHub refuses a range across hunks, so one is cut to the hunk where it ends. */
export function inOneHunk(picked: Line[], hunks: Hunk[]) {
  const last = picked.at(-1)?.index ?? 0;
  const first = hunks.map(({ lines }) => lines[0]?.index ?? 0).findLast((index) => index <= last) ?? 0;
  return picked.filter(({ index }) => index >= first);
}

/** The lines that a span names, or nothing if its last is not among them. */
export function linesAt({ line, startLine, old }: Span, lines: Line[]): Line[] | undefined {
  const side = old ? "old" : "new";
  const found = lines.filter(({ [side]: number }) => number && number >= (startLine || line) && number <= line);
  return found.at(-1)?.[side] === line ? found : undefined;
}

export const spanText = ({ line, startLine, old }: Span) => whereText({ line: startLine || line, endLine: line, old });
