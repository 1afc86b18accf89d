import { expect, test } from "vitest";
import type { Change } from "../api/types";
import { applyToOverview, emptyOverview } from "./overview";

const project = (cursor: number, id: string, name: string): Change => ({
  topic: "project",
  cursor,
  id,
  project: { id, name, folders: [] },
});

test("changes add, replace in place and remove, and move the cursor", () => {
  const changes: Change[] = [
    project(1, "a", "first"),
    project(2, "b", "second"),
    project(3, "c", "third"),
    project(4, "a", "renamed"),
    { topic: "project", cursor: 5, id: "b", gone: true },
    { topic: "ready", cursor: 9 },
  ];
  const overview = changes.reduce(applyToOverview, emptyOverview);
  expect(overview.projects.map(({ name }) => name)).toEqual(["renamed", "third"]);
  expect(overview.cursor).toBe(9);
  expect(overview.threads).toBe(emptyOverview.threads);
});

test("streaming text does not touch the overview", () => {
  expect(applyToOverview(emptyOverview, { topic: "delta", id: "a", text: "x" })).toBe(emptyOverview);
});
