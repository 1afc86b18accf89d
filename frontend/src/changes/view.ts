import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Thread } from "../api/types";
import { toggled } from "../state/prefs";
import { placeOf, type DiffQuery, type FolderRef } from "./types";

export type Scope = Pick<DiffQuery, "scope" | "commit">;

interface View {
  /** Threads whose pane is open. */
  open: string[];
  width: number;
  /** Whether the pane covers the conversation. */
  full: boolean;
  split: boolean;
  tree: boolean;
  /** By place. */
  scopes: Record<string, Scope>;
  /** By thread, the pull request that shows in place of its changes. */
  pulls: Record<string, { url: string; part?: string } | undefined>;
}

/** How this window likes its diffs. It survives a reload. */
export const useView = create<View>()(
  persist((): View => ({ open: [], width: 500, full: false, split: false, tree: true, scopes: {}, pulls: {} }), {
    name: "osmia.changes",
  }),
);

const usual: Scope = { scope: "uncommitted" };

export const useScope = (at: FolderRef) => useView(({ scopes }) => scopes[placeOf(at)] ?? usual);

export const toggleChanges = (thread: string) =>
  useView.setState(({ open }) => ({ open: toggled(open, thread), full: false }));

export const showScope = (at: FolderRef, scope: Scope) =>
  useView.setState(({ open, scopes, pulls }) => ({
    open: [...new Set([...open, at.thread])],
    scopes: { ...scopes, [placeOf(at)]: scope },
    pulls: { ...pulls, [at.thread]: undefined },
  }));

/** Opens the pane at one of the thread's pull requests or, with none, at its changes. */
export const showPull = (thread: string, url: string | undefined, part?: string) =>
  useView.setState(({ open, pulls }) => ({
    open: [...new Set([...open, thread])],
    pulls: { ...pulls, [thread]: url ? { url, part } : undefined },
  }));

export function useShownPull(thread: Thread) {
  const url = useView(({ pulls }) => pulls[thread.id]?.url);
  return thread.pulls?.find((pull) => pull.url === url);
}
