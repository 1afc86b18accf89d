import { useSyncExternalStore } from "react";

export type Route = { page: "new" | "inbox" | "scheduled" | "settings" } | { page: "thread"; id: string };

export function parseRoute(hash: string): Route {
  const [, page, id] = hash.split("/");
  if (page === "thread" && id) return { page, id };
  return { page: page === "inbox" || page === "scheduled" || page === "settings" ? page : "new" };
}

export const threadHref = (id: string) => `#/thread/${id}`;

export function navigate(href: string) {
  location.hash = href;
}

function subscribe(changed: () => void) {
  addEventListener("hashchange", changed);
  return () => removeEventListener("hashchange", changed);
}

export const useRoute = () => parseRoute(useSyncExternalStore(subscribe, () => location.hash));
