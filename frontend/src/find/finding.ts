import { Search } from "lucide-react";
import { useEffect, useLayoutEffect, type RefObject } from "react";
import { create } from "zustand";
import { isMac } from "../api/desktop";
import type { Output } from "../api/client";
import { navigate, threadHref } from "../state/route";
import { useStore } from "../state/store";
import type { Action } from "../ui/Menu";
import { highlight, showFound } from "./marks";

/** An item that holds the text, and is in the page's part of the log. */
export interface Found {
  id: string;
  text: string;
}

/** How often the owner has asked to find since the bar was last closed. */
export const useFinding = create(() => 0);

const openFind = () => useFinding.setState((asked) => asked + 1);

export type Match = Output<"log.search">[number];

/** The result of a search over all threads that the owner chose. Its conversation opens with the bar there. */
const useChosen = create<{ match?: Match }>(() => ({}));

export function useSought() {
  const conversation = useStore((store) => store.log?.conversation);
  return useChosen(({ match }) => (match?.conversation === conversation ? match : undefined));
}

export function openAt(match: Match) {
  useChosen.setState({ match });
  navigate(threadHref(match.thread, match.conversation));
}

export function closeFind() {
  useFinding.setState(0);
  useChosen.setState({ match: undefined });
}

export const findAction: Action = {
  label: "Find in thread",
  icon: Search,
  keys: isMac ? "⌘F" : "Ctrl+F",
  run: openFind,
};

function onKey(event: KeyboardEvent) {
  if (event.key.toLowerCase() !== "f" || event.altKey || !(isMac ? event.metaKey && !event.ctrlKey : event.ctrlKey))
    return;
  // A terminal has its own search, and a dialog is left to the browser's.
  if (event.defaultPrevented || (event.target instanceof Element && event.target.closest(".xterm, [role=dialog]")))
    return;
  event.preventDefault();
  openFind();
}

/**
 * Takes over the browser's own find, which would see only the few rows that are laid out, and marks what is found.
 * It returns whether the bar is open.
 */
export function useFind(list: RefObject<HTMLElement | null>, found: Found | undefined, letGo: () => void) {
  useLayoutEffect(() => {
    if (useChosen.getState().match?.conversation === useStore.getState().log?.conversation) useFinding.setState(0);
    else closeFind();
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  useEffect(() => {
    if (!found || !list.current) return;
    letGo();
    const stops = [highlight(list.current, found.text), showFound(list.current, found.text)];
    return () => stops.forEach((stop) => stop?.());
  }, [list, found, letGo]);
  const sought = useSought();
  return useFinding() > 0 || sought !== undefined;
}
