import { useMutation } from "@tanstack/react-query";
import { call, type Input } from "../api/client";
import { queries } from "../api/queries";
import { usePrefs } from "../state/prefs";
import { report } from "../ui/toast";

/** Changes settings.toml, and reads again what depends on it. */
export const useSettingsEdit = () =>
  useMutation({
    mutationFn: (edit: Input<"settings.edit">) => call("settings.edit", edit),
    onError: report,
    onSuccess(settings, { harness, permissions, enabled }) {
      queries.setQueryData(["settings.get", {}], settings);
      // The last choice in this window would otherwise hide the new default.
      if (harness) usePrefs.setState({ harness: undefined });
      if (permissions) usePrefs.setState({ mode: undefined });
      for (const op of enabled ? ["harness.kinds", "harness.list"] : ["daemon.status"]) {
        void queries.invalidateQueries({ queryKey: [op] });
      }
    },
  }).mutate;
