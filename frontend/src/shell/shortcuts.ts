export type CommandName =
  "new-thread" | "add-folder" | "palette" | "toggle-terminal" | "toggle-sidebar" | "inbox" | "settings" | "stop";

const keys: Record<CommandName, string> = {
  "new-thread": "N",
  "add-folder": "O",
  palette: "K",
  "toggle-terminal": "J",
  "toggle-sidebar": "B",
  inbox: "I",
  settings: ",",
  stop: ".",
};

export const isCommand = (name: string): name is CommandName => Object.hasOwn(keys, name);

type Press = Pick<KeyboardEvent, "key" | "code" | "metaKey" | "ctrlKey" | "shiftKey" | "altKey">;

/** Shift changes what these keys type, so they are known by their place. */
const punctuation: Record<string, string> = { Comma: ",", Period: "." };

/** Commands take Cmd on a Mac and Ctrl+Shift elsewhere, which leaves plain Ctrl to the terminal. */
export function commandFor(press: Press, mac: boolean): CommandName | undefined {
  const held = mac
    ? press.metaKey && !press.ctrlKey && !press.shiftKey
    : press.ctrlKey && press.shiftKey && !press.metaKey;
  if (!held || press.altKey) return undefined;
  const key = punctuation[press.code] ?? press.key.toUpperCase();
  return Object.keys(keys)
    .filter(isCommand)
    .find((name) => keys[name] === key);
}

export const shortcutText = (name: CommandName, mac: boolean) => (mac ? "⌘" : "Ctrl+Shift+") + keys[name];
