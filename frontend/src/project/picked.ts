import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Thread } from "../api/types";

/** What each thread's folder picker was set to. It survives a reload. */
const usePicks = create<Record<string, string>>()(persist(() => ({}), { name: "osmia.folders" }));

export const pickFolder = (thread: Thread, folder: string) => usePicks.setState({ [thread.id]: folder });

/** A folder that has been revoked gives way to the thread's own. */
const within = (thread: Thread, picks: Record<string, string>) =>
  thread.folders.find((folder) => folder === picks[thread.id]) ?? thread.dir;

/** Where a thread's diffs, commits, actions and new terminals act. */
export const usePickedFolder = (thread: Thread) => usePicks((picks) => within(thread, picks));

export const pickedFolder = (thread: Thread) => within(thread, usePicks.getState());
