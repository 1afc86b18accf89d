import type { Conversation, Thread, ThreadState } from "../api/types";

export const stateWords: Record<ThreadState, string> = {
  idle: "Idle",
  working: "Working",
  "needs-you": "Needs you",
  waiting: "Waiting",
  failed: "Failed",
};

/** Whether a turn is running or about to. A plan can need the owner after its turn has ended. */
export const hasTurn = ({ state, running }: Conversation) => state === "working" || running === true;

/** Whether there is a turn or a wait to stop. */
export const isBusy = (conversation: Conversation) => hasTurn(conversation) || conversation.state === "waiting";

export const titleOf = (thread: Thread) => thread.title || "New thread";

export const byActivity = (a: Thread, b: Thread) => Date.parse(b.active) - Date.parse(a.active);
