import { useSyncExternalStore } from "react";

export type Route =
  | { page: "new" | "inbox" | "scheduled" }
  | { page: "settings"; section?: string }
  | { page: "thread"; id: string; tab?: string };

export function parseRoute(hash: string): Route {
  const [, page, id, tab] = hash.split("/");
  if (page === "thread" && id) return { page, id, tab };
  if (page === "settings") return { page, section: id };
  return { page: page === "inbox" || page === "scheduled" ? page : "new" };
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
