import type { InboxItem, Item, Prompt } from "../api/types";
import type { Log } from "../state/log";

/** An item keeps its key when it goes from streaming to stored, and so keeps its elements. */
export type Row = { key: string } & ({ item: Item } | { approval: InboxItem } | { sending: Prompt });

export function rowsOf(log: Log, inbox: InboxItem[]): Row[] {
  const approvals = inbox.filter(({ kind, conversation }) => kind === "approval" && conversation === log.conversation);
  const sending = log.queue.filter(
    ({ id, stage }) => stage === "sending" && !log.items.findLast((item) => item.prompt === id),
  );
  return [
    ...log.items.concat(log.live).map((item) => ({ key: item.id, item })),
    ...approvals.map((approval) => ({ key: `approval:${approval.id}`, approval })),
    ...sending.map((prompt) => ({ key: `sending:${prompt.id}`, sending: prompt })),
  ];
}

export const seqOf = (row: Row | undefined) => (row && "item" in row ? row.item.seq : 0);

/** A guess at a row's height in pixels, until it is measured. */
export function estimateHeight(row: Row | undefined): number {
  if (!row || !("item" in row)) return 120;
  const { kind, text } = row.item;
  if (kind === "reply")
    return text.split("\n").reduce((sum, line) => sum + (22 * Math.ceil(line.length / 95) || 12), 16);
  return kind === "prompt" || kind === "schedule" ? 72 : 28;
}
