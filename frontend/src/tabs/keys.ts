import { desktop, isMac } from "../api/desktop";

/** What each key types, alone and with Shift. */
const keys = { previous: "[{", next: "]}", add: "T", pane: "E" };

export type TabKey = keyof typeof keys;

export const keyText = (key: string) => (isMac ? "⌘" : "Ctrl+Shift+") + key;

export const holdsCommand = ({ metaKey, ctrlKey, shiftKey, altKey }: KeyboardEvent) =>
  !altKey && (isMac ? metaKey && !ctrlKey : ctrlKey && shiftKey && !metaKey);

/** A browser keeps the T shortcut for itself. */
export const tabKeys = (name: TabKey) => (name === "add" && !desktop ? undefined : keyText(keys[name].charAt(0)));

export function tabKeyFor(press: KeyboardEvent) {
  if (!holdsCommand(press)) return undefined;
  return (Object.keys(keys) as TabKey[]).find(
    (name) => [...keys[name]].includes(press.key.toUpperCase()) && tabKeys(name),
  );
}
