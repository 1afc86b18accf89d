import { create } from "zustand";
import { call } from "../api/client";
import type { Section, Thread } from "../api/types";
import { useStore } from "../state/store";
import { titleOf } from "../thread/state";
import { groupIdOf, groupThreads, type Group } from "./groups";

export type Edge = "before" | "after";

/** The latest move. Its thread stays in sight wherever it went, and screen readers hear its words. */
export const useMoved = create<{ thread?: string; words?: string }>(() => ({}));

export async function moveBeside(thread: Thread, edge: Edge, anchor: Thread) {
  useMoved.setState({ thread: thread.id });
  await call("thread.move", { thread: thread.id, [edge]: anchor.id });
  useMoved.setState({ words: `Moved ${titleOf(thread)} ${edge} ${titleOf(anchor)}` });
}

export async function moveInto(thread: Thread, group: Group) {
  useMoved.setState({ thread: thread.id });
  if (group.kind === "pinned") await call("thread.pin", { thread: thread.id });
  else await call("thread.move", { thread: thread.id, section: group.kind === "section" ? group.id : undefined });
  useMoved.setState({ words: `Moved ${titleOf(thread)} to ${group.name}` });
}

export function currentGroups() {
  const { projects, sections, threads } = useStore.getState().overview;
  return groupThreads(projects, sections, threads);
}

/** One place up or down in its group. At the group's end, nothing happens. */
export async function stepThread(thread: Thread, step: -1 | 1) {
  const threads = currentGroups().find(({ id }) => id === groupIdOf(thread))?.threads ?? [];
  const anchor = threads[threads.findIndex(({ id }) => id === thread.id) + step];
  if (anchor) await moveBeside(thread, step < 0 ? "before" : "after", anchor);
}

export async function moveSection({ id, name }: Section, to: number) {
  const { position } = await call("section.edit", { section: id, position: Math.max(to, 1) });
  useMoved.setState({ words: `Moved ${name} to place ${position}` });
}

/** The position that a section takes beside another, which shifts up if the section leaves from above it. */
export const positionBeside = (section: Section, edge: Edge, anchor: Section) =>
  anchor.position + Number(edge === "after") - Number(section.position < anchor.position);
