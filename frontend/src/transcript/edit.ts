import { diffArrays } from "diff";

export interface EditLine {
  /** A space marks a line that the edit keeps, and nothing a line that is not part of the file. */
  sign: "+" | "-" | " " | "";
  text: string;
}

/**
 * An edit's input is a patch, or its old lines, marked -, then its new ones, marked +.
 * Lines in both show once, as kept.
 */
export function editLines(input: string): EditLine[] {
  const runs: { before: string[]; after: string[]; next: EditLine[] }[] = [];
  for (const line of input.replace(/\n$/, "").split("\n")) {
    let run = runs.at(-1);
    if (!run || run.next.length > 0 || (line[0] === "-" && run.after.length > 0)) {
      runs.push((run = { before: [], after: [], next: [] }));
    }
    if (line[0] === "-") run.before.push(line.slice(1));
    else if (line[0] === "+") run.after.push(line.slice(1));
    else
      run.next.push(line[0] === " " || !line ? { sign: " ", text: line.slice(1) } : { sign: "", text: heading(line) });
  }
  return runs.flatMap(({ before, after, next }) => [...compare(before, after), ...next]);
}

/** Words a patch's @@ line, which names a file, a place in one, or nothing. */
const heading = (line: string) =>
  line.replace(/^@@ -\S+ \+(\d+)\S* @@/, "Line $1").replace(/^@@ ?(.*?)(?: @@)?$/, "$1") || "⋯";

const marked = (sign: EditLine["sign"], lines: string[]) => lines.map((text) => ({ sign, text }));

function compare(before: string[], after: string[]): EditLine[] {
  // A rewrite this large is slow to compare, and reads as well whole.
  const parts = diffArrays(before, after, { maxEditLength: 400 });
  if (!parts) return [...marked("-", before), ...marked("+", after)];
  return parts.flatMap(({ added, removed, value }) => marked(added ? "+" : removed ? "-" : " ", value));
}

const context = 4;

/** Leaves out the kept lines that are far from any change, so that the changes show without scrolling. */
export function condensed(lines: EditLine[]): EditLine[] {
  const isNear = (index: number) =>
    lines.slice(Math.max(0, index - context), index + context + 1).some(({ sign }) => sign !== " ");
  return lines.flatMap((line, index) => {
    if (isNear(index)) return [line];
    return index === 0 || isNear(index - 1) ? marked(" ", ["⋯"]) : [];
  });
}

export function editSize(input: string) {
  const lines = editLines(input);
  const total = (sign: string) => lines.filter((line) => line.sign === sign).length;
  return { added: total("+"), removed: total("-") };
}
