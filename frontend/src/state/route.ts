import { useSyncExternalStore } from "react";

export type Route = { page: "new" | "inbox" | "scheduled" | "settings" } | { page: "thread"; id: string; tab?: string };

export function parseRoute(hash: string): Route {
  const [, page, id, tab] = hash.split("/");
  if (page === "thread" && id) return { page, id, tab };
  return { page: page === "inbox" || page === "scheduled" || page === "settings" ? page : "new" };
}

/** With no tab, a thread opens at the one that was selected last. */
export const threadHref = (id: string, tab?: string) => `#/thread/${id}${tab ? `/${tab}` : ""}`;

export function navigate(href: string) {
  location.hash = href;
}

function subscribe(changed: () => void) {
  addEventListener("hashchange", changed);
  return () => removeEventListener("hashchange", changed);
}

export const useRoute = () => parseRoute(useSyncExternalStore(subscribe, () => location.hash));
