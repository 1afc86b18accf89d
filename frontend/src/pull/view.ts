import { create } from "zustand";
import { persist } from "zustand/middleware";
import { navigate } from "../state/route";
import type { DiffPlace } from "./types";

export interface Filters {
  role: "all" | "mine" | "requested";
  /** An empty one means every repository. */
  project: string;
  state: "open" | "ready" | "draft" | "merged" | "closed" | "all";
  search: string;
}

/** Where a comment is being written. Its text is a draft under the same id. */
export interface Unsent {
  id: string;
  pull: string;
  head: string;
  place: DiffPlace;
}

interface View {
  filters: Filters;
  unsent: Unsent[];
  /** The versions of files that the owner has read, by pull request, the latest used last. */
  viewed: Record<string, string[]>;
}

/** What this window keeps of pull requests. It survives a reload. */
export const usePullView = create<View>()(
  persist((): View => ({ filters: { role: "all", project: "", state: "open", search: "" }, unsent: [], viewed: {} }), {
    name: "osmia.pulls",
  }),
);

export const setFilters = (some: Partial<Filters>) =>
  usePullView.setState(({ filters }) => ({ filters: { ...filters, ...some } }));

export function showList(role: Filters["role"], project = "") {
  setFilters({ role, project, state: "open", search: "" });
  navigate("#/pulls");
}
