import { useMutation } from "@tanstack/react-query";
import { call, type Input } from "../api/client";
import { queries } from "../api/queries";
import { report } from "../ui/toast";

/** Changes settings.toml, and reads again what depends on it. */
export async function editSettings(edit: Input<"settings.edit">) {
  queries.setQueryData(["settings.get", {}], await call("settings.edit", edit));
  for (const op of edit.enabled ? ["harness.kinds", "harness.list"] : ["daemon.status"]) {
    void queries.invalidateQueries({ queryKey: [op] });
  }
}

/** The same behind a control. A failure shows as a toast. */
export const useSettingsEdit = () => useMutation({ mutationFn: editSettings, onError: report }).mutate;
