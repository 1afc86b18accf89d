export type Side = "old" | "new";

export interface Line {
  /** Its place among all the lines of the patch. */
  index: number;
  sign: "+" | "-" | " ";
  text: string;
  old?: number;
  new?: number;
  crlf: boolean;
  /** It is the file's last, and has no line break. */
  unended?: boolean;
  /** The line that it replaces, or that replaces it. */
  twin?: Line;
}

export interface Hunk {
  /** The function or heading that git found above it. */
  heading: string;
  /** How many unchanged lines are left out before it. */
  skipped: number;
  /** The numbers at which it begins. */
  first: Record<Side, number>;
  lines: Line[];
}

const hunkHead = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/;

/** Reads one file's unified diff, with or without its header. */
export function parsePatch(patch: string): Hunk[] {
  const hunks: Hunk[] = [];
  const next = { index: 0, old: 1, new: 1 };
  let left = 0;
  for (const raw of patch.split("\n")) {
    const lines = hunks.at(-1)?.lines ?? [];
    const sign = raw[0];
    const head = hunkHead.exec(raw);
    if (head) {
      const [old = 0, olds = 0, now = 0, nows = 0] = head.slice(1, 5).map((part) => Number(part ?? 1));
      // An empty side names the line before it.
      const first = { old: olds ? old : old + 1, new: nows ? now : now + 1 };
      hunks.push({ heading: head[5] ?? "", skipped: Math.max(0, first.old - next.old), first, lines: [] });
      Object.assign(next, first);
      left = olds + nows;
    } else if (sign === "\\") {
      const last = lines.at(-1);
      if (last) last.unended = true;
    } else if (left > 0 && (sign === "+" || sign === "-" || sign === " ")) {
      const crlf = raw.endsWith("\r");
      const old = sign === "+" ? undefined : next.old++;
      const now = sign === "-" ? undefined : next.new++;
      lines.push({ index: next.index++, sign, text: raw.slice(1, crlf ? -1 : undefined), crlf, old, new: now });
      left -= sign === " " ? 2 : 1;
    }
  }
  for (const [old, now] of hunks.flatMap(({ lines }) => sideBySide(lines))) {
    if (old && now && old !== now) [old.twin, now.twin] = [now, old];
  }
  return hunks;
}

/** Pairs each removed line with the added one that takes its place. A kept line is on both sides. */
export function sideBySide(lines: Line[]): (Line | undefined)[][] {
  const rows: (Line | undefined)[][] = [];
  let unpaired = 0;
  for (const line of lines) {
    if (line.sign === "-") rows.push([line, undefined]);
    else if (line.sign === " ") unpaired = rows.push([line, line]);
    else (rows[unpaired++] ??= [undefined, undefined])[1] = line;
  }
  return rows;
}

/** The lines from one to another, in either order. With a side, only those that it has. */
export const between = (lines: Line[], from: number, to: number, side?: Side) =>
  lines.slice(Math.min(from, to), Math.max(from, to) + 1).filter((line) => !side || line[side]);

/** Names the unchanged lines before a hunk by their first old number, which later edits leave alone. */
export const gapBefore = ({ first, skipped }: Hunk) => first.old - skipped;
export const lastGap = 0;

/** Fills some gaps from the file as it is now. It gives nothing if that and the hunks disagree. */
export function unfolded(hunks: Hunk[], file: string, gaps: number[]): Hunk[] | undefined {
  const rows = file.replace(/\n$/, "").split("\n");
  const differs = (line: Line) => line.new && rows[line.new - 1]?.replace(/\r$/, "") !== line.text;
  if (hunks.some(({ lines }) => lines.some(differs))) return undefined;
  const kept = (from: number, to?: number) => rows.slice(from, to).map((row) => ` ${row}`);
  const texts = hunks.map((hunk) => {
    const { first, lines, heading } = hunk;
    const added = gaps.includes(gapBefore(hunk)) ? hunk.skipped : 0;
    const start = first.new - 1;
    const end = start + lines.filter((line) => line.new).length;
    const body = [
      ...kept(start - added, start),
      ...lines.flatMap(({ sign, text, crlf, unended }) => [
        sign + text + (crlf ? "\r" : ""),
        ...(unended ? ["\\"] : []),
      ]),
      ...(hunk === hunks.at(-1) && gaps.includes(lastGap) ? kept(end) : []),
    ];
    const range = (side: Side, sign: string) => {
      const size = body.filter((row) => row[0] === " " || row[0] === sign).length;
      return `${sign}${first[side] - added - (size ? 0 : 1)},${size}`;
    };
    return `@@ ${range("old", "-")} ${range("new", "+")} @@ ${heading}\n${body.join("\n")}`;
  });
  return parsePatch(texts.join("\n"));
}
