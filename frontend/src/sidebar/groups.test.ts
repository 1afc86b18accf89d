import { expect, test } from "vitest";
import type { Project, Thread } from "../api/types";
import { accepts, groupThreads, shownThreads } from "./groups";

const thread = (id: string, fields: Partial<Thread> = {}) =>
  ({ id, title: id, state: "idle", archived: false, active: "2030-01-01T12:00:00Z", ...fields }) as Thread;

const projects = [
  { id: "z", name: "Zebra" },
  { id: "a", name: "ant" },
] as Project[];
const sections = [
  { id: "l", name: "Later", position: 2 },
  { id: "n", name: "Now", position: 1 },
];
const outline = (threads: Thread[]) =>
  groupThreads(projects, sections, threads).map(({ name, threads }) => [name, ...threads.map(({ id }) => id)]);

test("each thread shows once: pinned, else in its section, else under its project", () => {
  expect(
    outline([
      thread("earlier", { project: "z", active: "2030-01-01T13:00:00+02:00" }),
      thread("later", { project: "z" }),
      thread("orphan", { project: "removed" }),
      thread("away", { project: "z", archived: true }),
      thread("filed", { project: "z", section: "l" }),
      thread("top", { project: "z", section: "l", pinned: true }),
    ]),
  ).toEqual([
    ["Pinned", "top"],
    ["Now"],
    ["Later", "filed"],
    ["ant"],
    ["Zebra", "later", "earlier"],
    ["No project", "orphan"],
  ]);
});

test("a new thread comes above those that were put in order", () => {
  const threads = [thread("low", { position: 1 }), thread("high", { position: 5 }), thread("new")];
  expect(outline(threads).at(-1)).toEqual(["No project", "new", "high", "low"]);
});

test("the limit hides neither the open thread nor one that needs the owner", () => {
  const threads = [thread("a"), thread("b"), thread("c", { state: "needs-you" }), thread("d")];
  expect(shownThreads(threads, 1, ["d"]).map(({ id }) => id)).toEqual(["a", "c", "d"]);
});

test("a thread goes anywhere but under another project", () => {
  const open = groupThreads(projects, sections, []).filter((group) => accepts(group, thread("t", { project: "z" })));
  expect(open.map(({ name }) => name)).toEqual(["Pinned", "Now", "Later", "Zebra"]);
});
