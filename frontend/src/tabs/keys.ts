import { desktop, isMac } from "../api/desktop";

/** What each key types, alone and with Shift. */
const keys = { previous: "[{", next: "]}", add: "T", pane: "E" };

export type TabKey = keyof typeof keys;

/** A browser keeps the T shortcut for itself. */
export const tabKeys = (name: TabKey) =>
  name === "add" && !desktop ? undefined : (isMac ? "⌘" : "Ctrl+Shift+") + keys[name].charAt(0);

export function tabKeyFor(press: KeyboardEvent) {
  const held = isMac ? press.metaKey && !press.ctrlKey : press.ctrlKey && press.shiftKey && !press.metaKey;
  if (!held || press.altKey) return undefined;
  return (Object.keys(keys) as TabKey[]).find(
    (name) => [...keys[name]].includes(press.key.toUpperCase()) && tabKeys(name),
  );
}
