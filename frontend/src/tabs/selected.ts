import { useEffect } from "react";
import type { Conversation, Target, Thread } from "../api/types";
import { usePrefs } from "../state/prefs";
import { parseRoute, useRoute, type Route } from "../state/route";
import { useStore } from "../state/store";

function choose(thread: Thread, route: Route): Conversation {
  const find = (tab: string | undefined) => thread.conversations.find(({ id }) => id === tab);
  const routed = route.page === "thread" ? route.tab : undefined;
  // The daemon gives every thread at least one conversation.
  return find(routed) ?? find(usePrefs.getState().tabs[thread.id]) ?? (thread.conversations[0] as Conversation);
}

/** A thread's selected conversation: the one in the route, or else the one selected last, or else the first. */
export const conversationOf = (thread: Thread) => choose(thread, parseRoute(location.hash));

/** The same, for a component. It remembers the choice. */
export function useConversation(thread: Thread) {
  const conversation = choose(thread, useRoute());
  const { id, conversations } = thread;
  const several = conversations.length > 1;
  useEffect(() => {
    if (several) usePrefs.setState(({ tabs }) => ({ tabs: { ...tabs, [id]: conversation.id } }));
  }, [id, several, conversation.id]);
  return conversation;
}

export const targetOf = (thread: Thread, tab = conversationOf(thread)): Target => ({ thread: thread.id, tab: tab.id });

/** The thread on screen, for a command. */
export function openThread() {
  const route = parseRoute(location.hash);
  return useStore.getState().overview.threads.find(({ id }) => route.page === "thread" && id === route.id);
}
