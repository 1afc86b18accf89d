import type { Change, Overview } from "../api/types";

export const emptyOverview: Overview = {
  cursor: 0,
  projects: [],
  sections: [],
  threads: [],
  inbox: [],
  agenda: { upcoming: 0, paused: 0 },
  terminals: [],
};

/** Replaces, adds or, with no value, removes the entry with that id. */
export function put<T extends { id: string }>(list: T[], id: string | undefined, value: T | undefined): T[] {
  if (!value) return list.filter((entry) => entry.id !== id);
  const index = list.findIndex((entry) => entry.id === value.id);
  return index < 0 ? [...list, value] : list.with(index, value);
}

/** Lists that a change leaves alone keep their identity, so that their views do not draw again. */
export function applyToOverview(overview: Overview, change: Change): Overview {
  if (!change.cursor) return overview;
  const next = { ...overview, cursor: Math.max(overview.cursor, change.cursor) };
  const apply = <T extends { id: string }>(list: T[], value: T | undefined) =>
    put(list, change.id, change.gone ? undefined : value);
  switch (change.topic) {
    case "project":
      return { ...next, projects: apply(next.projects, change.project) };
    case "section":
      return { ...next, sections: apply(next.sections, change.section) };
    case "thread":
      return { ...next, threads: apply(next.threads, change.thread) };
    case "inbox":
      return { ...next, inbox: apply(next.inbox, change.inbox) };
    case "schedule":
      return { ...next, agenda: change.agenda ?? next.agenda };
    case "terminal":
      return { ...next, terminals: apply(next.terminals, change.terminal) };
    default:
      return next;
  }
}
