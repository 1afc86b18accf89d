import { useMutation } from "@tanstack/react-query";
import { call, type Input } from "../api/client";
import { queries } from "../api/queries";
import { report } from "../ui/toast";

/** Changes settings.toml, and reads again what depends on it. */
export const useSettingsEdit = () =>
  useMutation({
    mutationFn: (edit: Input<"settings.edit">) => call("settings.edit", edit),
    onError: report,
    onSuccess(settings, { enabled }) {
      queries.setQueryData(["settings.get", {}], settings);
      for (const op of enabled ? ["harness.kinds", "harness.list"] : ["daemon.status"]) {
        void queries.invalidateQueries({ queryKey: [op] });
      }
    },
  }).mutate;
