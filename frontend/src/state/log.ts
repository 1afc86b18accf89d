import type { Change, Item, LogPage, Prompt } from "../api/types";
import { put } from "./overview";

/** The part of one conversation that the page holds: the end of its log, and what is not stored yet. */
export interface Log {
  thread: string;
  conversation: string;
  items: Item[];
  /** Whether the daemon has items older than the first here. */
  more: boolean;
  live: Item[];
  queue: Prompt[];
}

export const logFrom = (thread: string, page: LogPage): Log => ({ thread, ...page, live: [], queue: [] });

export const lastSeq = (log: Log) => log.items.at(-1)?.seq ?? 0;

export function withOlder(log: Log, page: LogPage): Log {
  const first = log.items[0]?.seq ?? Infinity;
  const older = page.items.filter((item) => item.seq < first);
  return { ...log, items: [...older, ...log.items], more: log.more && page.more };
}

export function applyToLog(log: Log, change: Change): Log {
  const { item } = change;
  switch (change.topic) {
    case "queue":
      return { ...log, queue: change.queue ?? [] };
    case "item":
      if (!item || item.seq <= lastSeq(log)) return log;
      // A rewind changes what came before it, which the transcript then reads as it would any older page.
      if (item.kind === "rewind") return { ...log, items: [item], more: true, live: [] };
      return { ...log, items: [...log.items, item], live: put(log.live, item.id, undefined) };
    case "live":
      if (change.gone || !item) return { ...log, live: put(log.live, change.id ?? item?.id, undefined) };
      if (log.items.findLast((stored) => stored.id === item.id)) return log;
      return { ...log, live: put(log.live, item.id, item) };
    case "delta": {
      const streaming = log.live.find((live) => live.id === change.id);
      if (!streaming) return log;
      return { ...log, live: put(log.live, change.id, { ...streaming, text: streaming.text + (change.text ?? "") }) };
    }
    default:
      return log;
  }
}
