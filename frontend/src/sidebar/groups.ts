import type { Project, Thread } from "../api/types";
import { byActivity } from "../thread/state";

export interface Group {
  id: string;
  name: string;
  project?: Project;
  threads: Thread[];
}

/** Every project by name, then the threads with no project and the archived ones, if there are any. */
export function groupThreads(projects: Project[], threads: Thread[]): Group[] {
  const byProject = new Map<string | undefined, Group>();
  for (const project of projects.toSorted((a, b) => a.name.localeCompare(b.name))) {
    byProject.set(project.id, { id: project.id, name: project.name, project, threads: [] });
  }
  const loose: Group = { id: "loose", name: "No project", threads: [] };
  const archived: Group = { id: "archived", name: "Archived", threads: [] };
  for (const thread of threads.toSorted(byActivity)) {
    (thread.archived ? archived : (byProject.get(thread.project) ?? loose)).threads.push(thread);
  }
  return [...byProject.values(), ...[loose, archived].filter((group) => group.threads.length > 0)];
}

/** The most recent threads up to the limit, and beyond it those that are open or wait, for the owner or anything else. */
export const shownThreads = (threads: Thread[], limit: number, open: string | undefined) =>
  threads.filter(
    (thread, index) =>
      index < limit || thread.id === open || thread.state === "needs-you" || thread.state === "waiting",
  );
