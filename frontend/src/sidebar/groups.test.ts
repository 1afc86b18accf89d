import { expect, test } from "vitest";
import type { Thread } from "../api/types";
import { groupThreads, shownThreads } from "./groups";

const thread = (id: string, fields: Partial<Thread> = {}): Thread => ({
  id,
  title: id,
  dir: "",
  branch: "",
  state: "idle",
  archived: false,
  created: "",
  active: "2030-01-01T12:00:00Z",
  conversations: [],
  ...fields,
});

test("threads go under their project, the latest first whatever the zone", () => {
  const projects = [
    { id: "z", name: "Zebra", folders: [] },
    { id: "a", name: "ant", folders: [] },
  ];
  const groups = groupThreads(projects, [
    thread("earlier", { project: "z", active: "2030-01-01T13:00:00+02:00" }),
    thread("later", { project: "z" }),
    thread("orphan", { project: "removed" }),
    thread("away", { project: "z", archived: true }),
  ]);
  expect(groups.map(({ name, threads }) => [name, ...threads.map(({ id }) => id)])).toEqual([
    ["ant"],
    ["Zebra", "later", "earlier"],
    ["No project", "orphan"],
    ["Archived", "away"],
  ]);
});

test("the limit hides neither the open thread nor one that needs the owner", () => {
  const threads = [thread("a"), thread("b"), thread("c", { state: "needs-you" }), thread("d")];
  expect(shownThreads(threads, 1, "d").map(({ id }) => id)).toEqual(["a", "c", "d"]);
});
