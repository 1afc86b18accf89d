import { create } from "zustand";
import { persist } from "zustand/middleware";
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
}

/** How this window likes its diffs. It survives a reload. */
export const useView = create<View>()(
  persist((): View => ({ open: [], width: 500, full: false, split: false, tree: true, scopes: {} }), {
    name: "osmia.changes",
  }),
);

const usual: Scope = { scope: "uncommitted" };

export const useScope = (at: FolderRef) => useView(({ scopes }) => scopes[placeOf(at)] ?? usual);

export const toggleChanges = (thread: string) =>
  useView.setState(({ open }) => ({ open: toggled(open, thread), full: false }));

export const showScope = (at: FolderRef, scope: Scope) =>
  useView.setState(({ open, scopes }) => ({
    open: [...new Set([...open, at.thread])],
    scopes: { ...scopes, [placeOf(at)]: scope },
  }));
