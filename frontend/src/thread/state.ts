import type { Conversation, Thread, ThreadState } from "../api/types";

export const stateWords: Record<ThreadState, string> = {
  idle: "Idle",
  working: "Working",
  "needs-you": "Needs you",
  waiting: "Waiting",
  failed: "Failed",
};

/** Whether there is a turn to stop. */
export const isBusy = (thread: Thread) => thread.state !== "idle" && thread.state !== "failed";

export const titleOf = (thread: Thread) => thread.title || "New thread";

/** The daemon gives every thread at least one conversation. */
export const conversationOf = (thread: Thread) => thread.conversations[0] as Conversation;

export const byActivity = (a: Thread, b: Thread) => Date.parse(b.active) - Date.parse(a.active);
