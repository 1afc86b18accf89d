import { call, type Output } from "../api/client";
import { queries } from "../api/queries";
import type { Thread } from "../api/types";
import { useStore } from "../state/store";
import { showTerminal } from "../terminal/selection";
import type { Action } from "../ui/Menu";
import { iconFor } from "./icons";
import { pickedFolder } from "./picked";

export type ConfigFile = Output<"config.get">;
export type ProjectAction = NonNullable<ConfigFile["config"]["actions"]>[number];

export const actionList = (thread: string, folder: string) => ({
  queryKey: ["action.list", thread, folder],
  queryFn: () => call("action.list", { thread, folder }),
});

async function run(thread: string, folder: string, { name, command }: ProjectAction) {
  // The call waits for the shell's prompt, and the terminal should show before that.
  const earlier = new Set(useStore.getState().overview.terminals.map(({ id }) => id));
  const stop = useStore.subscribe(({ overview }) => {
    const opened = overview.terminals.find((one) => one.thread === thread && !one.conversation && !earlier.has(one.id));
    if (!opened) return;
    stop();
    showTerminal(thread, opened.id);
  });
  try {
    await call("action.run", { thread, folder, name, command });
  } catch (error) {
    stop();
    void queries.invalidateQueries(actionList(thread, folder));
    throw error;
  }
}

/** The picked folder's actions, as the toolbar last read them. */
export function runnable(thread: Thread, file?: ConfigFile): Action[] {
  const folder = pickedFolder(thread);
  const known = file ?? queries.getQueryData<ConfigFile>(actionList(thread.id, folder).queryKey);
  return (known?.config.actions ?? []).map((action) => ({
    label: `Run ${action.name}`,
    detail: action.command,
    icon: iconFor(action.icon).icon,
    run: () => run(thread.id, folder, action),
  }));
}
