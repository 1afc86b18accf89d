import { Search } from "lucide-react";
import { useEffect, useLayoutEffect, type RefObject } from "react";
import { create } from "zustand";
import { isMac } from "../api/desktop";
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
export const closeFind = () => useFinding.setState(0);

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
    closeFind();
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  useEffect(() => {
    if (!found || !list.current) return;
    letGo();
    const stops = [highlight(list.current, found.text), showFound(list.current, found.text)];
    return () => stops.forEach((stop) => stop?.());
  }, [list, found, letGo]);
  return useFinding() > 0;
}
