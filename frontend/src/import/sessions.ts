import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { call, type Output } from "../api/client";

export type SavedSession = Output<"import.list">["sessions"][number];

/** Whether importing it would make a thread. */
export const isOpenToImport = ({ state, changed }: SavedSession) =>
  state === "new" || state === "failed" || changed === true;

/** The saved sessions and the daemon's queue of them, which is followed while it holds any. */
export function useSessions() {
  const list = useQuery({
    queryKey: ["import.list"],
    queryFn: () => call("import.list", {}),
    refetchOnWindowFocus: true,
  });
  const listedAsPending = list.data?.sessions.filter(({ state }) => state === "pending").length ?? 0;
  const { data: progress, dataUpdatedAt: polled } = useQuery({
    queryKey: ["import.progress"],
    queryFn: () => call("import.progress", {}),
    enabled: listedAsPending > 0,
    refetchInterval: 150,
    gcTime: 0,
  });
  const { refetch } = list;
  const behind = progress !== undefined && listedAsPending > 0 && progress.pending !== listedAsPending;
  useEffect(() => {
    if (behind) void refetch({ cancelRefetch: false });
  }, [behind, polled, refetch]);
  return { list, pending: listedAsPending, progress: listedAsPending > 0 ? progress : undefined };
}
