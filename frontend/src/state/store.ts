import { create } from "zustand";
import type { Overview } from "../api/types";
import type { Log } from "./log";
import { emptyOverview } from "./overview";

export interface Link {
  /** Stopped means that the native window could not start the daemon, or was told not to. */
  status: "connecting" | "online" | "lost" | "stopped" | "signed-out";
  message?: string;
}

export interface Store {
  link: Link;
  /** Whether the overview has arrived at least once. */
  loaded: boolean;
  overview: Overview;
  /** The selected conversation's log, once read. */
  log?: Log;
  logError?: string;
}

/** The page's one copy of the daemon's state. Only sync.ts writes it. */
export const useStore = create<Store>(() => ({
  link: { status: "connecting" },
  loaded: false,
  overview: emptyOverview,
}));

export const useThread = (id: string | undefined) =>
  useStore((store) => store.overview.threads.find((thread) => thread.id === id));
