import { create } from "zustand";
import { persist } from "zustand/middleware";
import { toggleTerminal, usePrefs } from "../state/prefs";

/** The selected terminal of each thread. It survives a reload. */
export const useSelection = create<Record<string, string>>()(persist(() => ({}), { name: "osmia.terminals" }));

/** Opens a thread's terminal pane at that terminal. */
export function showTerminal(thread: string, id: string) {
  useSelection.setState({ [thread]: id });
  if (!usePrefs.getState().terminals.includes(thread)) toggleTerminal(thread);
}
