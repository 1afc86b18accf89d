import { expect, test } from "vitest";
import { search } from "./search";

test("every word must match, and a matching start comes first", () => {
  const titles = ["Tests of the fix", "Fix the tests", "Other"];
  expect(search(titles, " FIX the", String)).toEqual(["Fix the tests", "Tests of the fix"]);
  expect(search(titles, "", String)).toEqual(titles);
  expect(search(titles, "fix (", String)).toEqual([]);
});
