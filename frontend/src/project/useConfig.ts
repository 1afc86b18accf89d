import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { call, type Input } from "../api/client";
import { queries } from "../api/queries";
import type { ConfigFile } from "./run";

export type Edit = Omit<Input<"config.edit">, "folder" | "version">;
export type Save = (edit: (now: ConfigFile["config"]) => Edit) => Promise<unknown>;

/** A folder's project file. Edits go one at a time, and none overwrites a change that the page has not seen. */
export function useConfig(folder: string) {
  const read = { queryKey: ["config.get", folder], queryFn: () => call("config.get", { folder }) };
  const { data: file, error, refetch } = useQuery(read);
  useEffect(() => {
    const reread = () => void refetch();
    addEventListener("focus", reread);
    return () => removeEventListener("focus", reread);
  }, [refetch]);
  const { mutateAsync: save } = useMutation({
    mutationKey: ["config.edit", folder],
    scope: { id: folder },
    async mutationFn(edit: Parameters<Save>[0]) {
      const { config, version } = await queries.ensureQueryData(read);
      queries.setQueryData(read.queryKey, await call("config.edit", { folder, version, ...edit(config) }));
    },
    onError: () => refetch(),
  });
  return { file, error, refetch, save };
}
