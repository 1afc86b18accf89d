import type { Project, Section, Thread } from "../api/types";

/** Threads that show together. A pin comes before a section, and a section before a project. */
export type Group = { id: string; name: string; threads: Thread[] } & (
  { kind: "pinned" | "loose" } | { kind: "section"; section: Section } | { kind: "project"; project: Project }
);

export const homeOf = (thread: Thread) => thread.project ?? "loose";
export const groupIdOf = (thread: Thread) => (thread.pinned ? "pinned" : (thread.section ?? homeOf(thread)));

export const inOrder = (sections: Section[]) => sections.toSorted((a, b) => a.position - b.position);
export const byName = (projects: Project[]) => projects.toSorted((a, b) => a.name.localeCompare(b.name));
export const namesOf = (list: (Project | Section)[]) =>
  new Map<string | undefined, string>(list.map(({ id, name }) => [id, name]));

/** The daemon's order: threads that were never moved, the latest first, and then the highest position. */
function arranged(threads: Thread[]) {
  return threads
    .map((thread) => ({ thread, rank: thread.position || Number.MAX_SAFE_INTEGER, time: Date.parse(thread.active) }))
    .sort((a, b) => b.rank - a.rank || b.time - a.time || (a.thread.id < b.thread.id ? -1 : 1))
    .map(({ thread }) => thread);
}

/** Every group in the sidebar's order, the empty ones too. Archived threads are in none. */
export function groupThreads(projects: Project[], sections: Section[], threads: Thread[]): Group[] {
  const loose: Group = { kind: "loose", id: "loose", name: "No project", threads: [] };
  const named = ({ id, name }: Project | Section) => ({ id, name, threads: [] });
  const groups: Group[] = [
    { kind: "pinned", id: "pinned", name: "Pinned", threads: [] },
    ...inOrder(sections).map((section): Group => ({ kind: "section", section, ...named(section) })),
    ...byName(projects).map((project): Group => ({ kind: "project", project, ...named(project) })),
    loose,
  ];
  const byId = new Map(groups.map((group) => [group.id, group]));
  for (const thread of arranged(threads.filter(({ archived }) => !archived))) {
    (byId.get(groupIdOf(thread)) ?? loose).threads.push(thread);
  }
  return groups;
}

/** The first threads up to the limit, and beyond it the kept ones and those that wait, for the owner or anything else. */
export const shownThreads = (threads: Thread[], limit: number, kept: (string | undefined)[]) =>
  threads.filter(
    (thread, index) =>
      index < limit || kept.includes(thread.id) || thread.state === "needs-you" || thread.state === "waiting",
  );

/** A thread can be pinned or put in any section, but it never changes its project. */
export const accepts = (group: Group, thread: Thread) =>
  group.kind === "pinned" || group.kind === "section" || group.id === homeOf(thread);
