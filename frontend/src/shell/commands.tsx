import { useEffect } from "react";
import { call } from "../api/client";
import { desktop, isMac } from "../api/desktop";
import type { Thread } from "../api/types";
import { Palette } from "../palette/Palette";
import { addFolder } from "../project/actions";
import { toggleTerminal } from "../state/prefs";
import { navigate } from "../state/route";
import { openThread, targetOf } from "../tabs/selected";
import { newThread } from "../thread/actions";
import { showModal } from "../ui/Modal";
import { report } from "../ui/toast";
import { toggleSidebar } from "./layout";
import { commandFor, isCommand, type CommandName } from "./shortcuts";

function withOpenThread(act: (thread: Thread) => unknown) {
  const thread = openThread();
  return thread && act(thread);
}

const commands: Record<CommandName, () => unknown> = {
  "new-thread": newThread,
  inbox: () => navigate("#/inbox"),
  settings: () => navigate("#/settings"),
  "add-folder": () => addFolder().catch(report),
  palette: () => showModal(<Palette />),
  "toggle-sidebar": toggleSidebar,
  "toggle-terminal": () => withOpenThread(({ id }) => toggleTerminal(id)),
  stop: () => withOpenThread((thread) => call("thread.stop", targetOf(thread)).catch(report)),
};

function onKey(event: KeyboardEvent) {
  const name = commandFor(event, isMac);
  if (!name) return;
  event.preventDefault();
  event.stopPropagation();
  commands[name]();
}

/** The native menu owns the shortcuts in the window, and the page owns them in a browser. */
export function useCommands() {
  useEffect(() => {
    if (desktop) return window.runtime?.EventsOn("command", (name) => isCommand(name) && commands[name]());
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, []);
}
