import type { InboxItem, Item, Prompt } from "../api/types";
import type { Log } from "../state/log";

interface ItemRow {
  item: Item;
  unfolded: boolean;
  /** How many tool calls its subagent has made. */
  steps?: number;
}

/**
 * An item keeps its key when it goes from streaming to stored, and so keeps its elements.
 * Depth counts the subagents that a row is inside. Above marks a plan that is the reply before its card.
 */
export type Row = { key: string; depth?: number } & (
  ItemRow | { result: Item } | { waiting: InboxItem; above: boolean } | { sending: Prompt }
);

/** What the reader has folded or unfolded, by item. */
export type Folds = Record<string, boolean>;

export function rowsOf(log: Log, inbox: InboxItem[], folds: Folds): Row[] {
  // A failure and a review are in the log already.
  const waiting = inbox.filter(
    ({ kind, conversation }) => kind !== "failure" && kind !== "review" && conversation === log.conversation,
  );
  const sending = log.queue.filter(
    ({ id, stage }) => stage === "sending" && !log.items.findLast((item) => item.prompt === id),
  );
  const isLastReply = (text?: string) => log.items.findLast(({ kind }) => kind === "reply")?.text === text;
  return [
    ...nest(log.items.concat(log.live), folds),
    ...waiting.map((item) => ({ key: `waiting:${item.id}`, waiting: item, above: isLastReply(item.input) })),
    ...sending.map((prompt) => ({ key: `sending:${prompt.id}`, sending: prompt })),
  ];
}

/** Puts each subagent's items under its call, which is unfolded while it runs. */
function nest(items: Item[], folds: Folds): Row[] {
  const calls = new Set(items.filter(({ tool }) => tool?.kind === "agent").map(({ id }) => id));
  const top: Item[] = [];
  const children = new Map<string, Item[]>();
  for (const item of items) {
    const { parent } = item;
    if (!parent) top.push(item);
    else if (children.has(parent)) children.get(parent)?.push(item);
    else {
      children.set(parent, [item]);
      if (!calls.has(parent)) top.push(standIn(parent, item));
    }
  }
  function rows(item: Item, depth: number): Row[] {
    const key = item.id;
    if (item.tool?.kind !== "agent") return [{ key, depth, item, unfolded: folds[key] ?? false }];
    const inner = children.get(key) ?? [];
    const unfolded = folds[key] ?? item.seq === 0;
    const call = { key, depth, item, unfolded, steps: inner.filter(({ tool }) => tool).length };
    if (!unfolded) return [call];
    const { output, bytes } = item.tool;
    const said = inner.findLast(({ kind }) => kind === "reply")?.text.trim();
    const result = output && (bytes || !said || !output.includes(said));
    return [
      call,
      ...inner.flatMap((child) => rows(child, depth + 1)),
      ...(result ? [{ key: `result:${key}`, depth: depth + 1, result: item }] : []),
    ];
  }
  return top.flatMap((item) => rows(item, 0));
}

/** Holds the place of a call that is on a page not yet read. */
const standIn = (id: string, { seq, time }: Item): Item => ({
  id,
  seq,
  time,
  kind: "tool",
  text: "",
  tool: { kind: "agent", name: "", input: "", output: "" },
});

/** The folds that bring an item into sight: its own, and those of the calls that it is under. */
export function foldsTo(log: Log, id: string | undefined): Folds {
  const items = log.items.concat(log.live);
  const folds: Folds = {};
  while (id && !folds[id]) {
    folds[id] = true;
    id = items.find((item) => item.id === id)?.parent;
  }
  return folds;
}

export const seqOf = (row: Row | undefined) => (row && "item" in row ? row.item.seq : 0);

/** A guess at a row's height in pixels, until it is measured. */
export function estimateHeight(row: Row | undefined): number {
  if (!row || !("item" in row)) return 120;
  const { kind, text } = row.item;
  if (kind === "reply")
    return text.split("\n").reduce((sum, line) => sum + (22 * Math.ceil(line.length / 95) || 12), 16);
  return kind === "prompt" || kind === "schedule" || kind === "question" ? 72 : 28;
}
