import { diffWordsWithSpace } from "diff";
import { common, createLowlight } from "lowlight";
import { revealed } from "../../transcript/text";
import { baseName } from "../../ui/format";
import type { Line } from "./hunks";

/** A stretch of a line with one look. */
export interface Piece {
  text: string;
  syntax?: string;
  /** These words differ from the line's twin. */
  changed?: boolean;
}

const lowlight = createLowlight(common);
type Tree = ReturnType<typeof lowlight.highlight>["children"];

/** Lines are coloured this many at a time, which bounds the work of one frame. */
const batch = 240;
/** A longer line is generated code, and stays plain. */
const maxColoured = 1000;
const maxShown = 10_000;

/** Colours a hunk's lines as they are asked for. */
export function painter(path: string, lines: Line[]) {
  const language = baseName(path).split(".").at(-1)?.toLowerCase() ?? "";
  const coloured = new Map<Line, Piece[]>();
  return (line: Line): Piece[] => {
    if (line.text.length > maxColoured) return [{ text: clipped(line.text) }];
    if (!coloured.has(line) && lowlight.registered(language)) {
      const start = Math.floor((line.index - (lines[0]?.index ?? 0)) / batch) * batch;
      const side = lines
        .slice(start, start + batch)
        .filter((other) => other[line.new ? "new" : "old"] && other.text.length <= maxColoured);
      const rows = rowsOf(lowlight.highlight(language, side.map(({ text }) => revealed(text)).join("\n")).children);
      side.forEach((other, at) => coloured.set(other, rows[at] ?? []));
    }
    return emphasised(coloured.get(line) ?? [{ text: revealed(line.text) }], changedWords(line));
  };
}

const clipped = (text: string) =>
  revealed(text.slice(0, maxShown)) + (text.length > maxShown ? `… and ${text.length - maxShown} more characters` : "");

function rowsOf(tree: Tree, syntax?: string, rows: Piece[][] = [[]]) {
  for (const node of tree) {
    if (node.type === "element") rowsOf(node.children, [node.properties.className].flat().join(" "), rows);
    if (node.type !== "text") continue;
    node.value.split("\n").forEach((text, at) => {
      if (at > 0) rows.push([]);
      if (text) rows.at(-1)?.push({ text, syntax });
    });
  }
  return rows;
}

/** The offsets at which the changed words begin and end, in turn. A rewritten line has none. */
function changedWords({ sign, text, twin }: Line): number[] {
  if (!twin || twin.text.length > maxColoured) return [];
  const [before, after] = sign === "-" ? [text, twin.text] : [twin.text, text];
  const parts = diffWordsWithSpace(revealed(before), revealed(after), { maxEditLength: 40 }) ?? [];
  const kept = parts.reduce((sum, part) => sum + (part.added || part.removed ? 0 : part.value.trim().length), 0);
  if (kept < Math.min(before.trim().length, after.trim().length) / 2) return [];
  const edges: number[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    if (sign === "-" ? added : removed) continue;
    if (added || removed) edges.push(at, at + value.length);
    at += value.length;
  }
  return edges;
}

function emphasised(pieces: Piece[], edges: number[]): Piece[] {
  if (edges.length === 0) return pieces;
  let end = 0;
  return pieces.flatMap(({ text, syntax }) => {
    const start = end;
    end += text.length;
    return [start, ...edges.filter((edge) => edge > start && edge < end)].map((cut, at, cuts) => ({
      text: text.slice(cut - start, (cuts[at + 1] ?? end) - start),
      syntax,
      changed: edges.filter((edge) => edge <= cut).length % 2 === 1,
    }));
  });
}
