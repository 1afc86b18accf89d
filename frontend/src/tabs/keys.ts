import { desktop, isMac } from "../api/desktop";

/** By their place on the keyboard, since Shift changes what the brackets type. */
const keys = {
  previous: ["BracketLeft", "["],
  next: ["BracketRight", "]"],
  add: ["KeyT", "T"],
  pane: ["KeyE", "E"],
} as const;

export type TabKey = keyof typeof keys;

/** A browser keeps the T shortcut for itself. */
export const tabKeys = (name: TabKey) =>
  name === "add" && !desktop ? undefined : (isMac ? "⌘" : "Ctrl+Shift+") + keys[name][1];

export function tabKeyFor(press: KeyboardEvent) {
  const held = isMac ? press.metaKey && !press.ctrlKey : press.ctrlKey && press.shiftKey && !press.metaKey;
  if (!held || press.altKey) return undefined;
  return (Object.keys(keys) as TabKey[]).find((name) => keys[name][0] === press.code && tabKeys(name));
}
