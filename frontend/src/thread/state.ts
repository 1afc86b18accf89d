import type { Conversation, Thread, ThreadState } from "../api/types";

export const stateWords: Record<ThreadState, string> = {
  idle: "Idle",
  working: "Working",
  "needs-you": "Needs you",
  waiting: "Waiting",
  failed: "Failed",
};

/** Whether there is a turn or a wait to stop. */
export const isBusy = ({ state }: Thread | Conversation) => state !== "idle" && state !== "failed";

export const hasTurn = ({ state }: Conversation) => state === "working" || state === "needs-you";

export const titleOf = (thread: Thread) => thread.title || "New thread";

export const byActivity = (a: Thread, b: Thread) => Date.parse(b.active) - Date.parse(a.active);
