import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { call } from "../api/client";
import { useVisible } from "../ui/media";
import { useLive } from "./live";
import type { ChangedFile, DiffQuery, FileName, FilePatch, FileSides } from "./types";

/** Where a diff's contents come from. */
export interface DiffSource {
  /** Tells this diff from every other, for the cache and the reader's place. */
  name: string;
  /** Reads up to 100 files' patches. With big, those over the usual limit too. */
  patches(files: FileName[], big: boolean): Promise<FilePatch[]>;
  /** Without it, images and unchanged lines do not show. */
  sides?(file: FileName): Promise<FileSides>;
}

/** A short stand-in for a long text. */
export function digest(text: string) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return `${text.length}.${hash >>> 0}`;
}

const pollMillis = 2000;

/** One of a thread's diffs, kept up to date while it shows. */
export function useDiff({ thread, folder, scope, commit }: DiffQuery, onChange?: () => void) {
  const query = useMemo(() => ({ thread, folder, scope, commit }), [thread, folder, scope, commit]);
  const list = useLive("changes.list", query, scope === "commit" ? undefined : pollMillis);
  const files = list.data?.files;
  const version = useMemo(() => files && digest(files.map((file) => file.path + file.version).join()), [files]);
  useEffect(() => void (version && onChange?.()), [version, onChange]);
  // Counting reads every file, so it waits for the list and is repeated only when that changes.
  const counted = useQuery({
    queryKey: ["changes.count", query, version],
    queryFn: () => call("changes.count", query),
    enabled: useVisible() && Boolean(files?.length),
    staleTime: Infinity,
    gcTime: 10_000,
    structuralSharing: false,
    placeholderData: keepPreviousData,
  }).data;
  const counts = useMemo(() => new Map(counted?.map((count) => [count.path, count])), [counted]);
  const source = useMemo<DiffSource>(
    () => ({
      name: JSON.stringify(query),
      patches: (files, big) => call("changes.patches", { ...query, files, big }),
      sides: (file) => call("changes.sides", { ...query, ...file }),
    }),
    [query],
  );
  return { list, source, counts };
}

export const nameOf = ({ path, from }: ChangedFile): FileName => ({ path, from });
