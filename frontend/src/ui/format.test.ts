import { expect, test } from "vitest";
import { ago, baseName, duration, sentence, until } from "./format";

const now = Date.parse("2030-01-10T12:00:00Z");
const at = (seconds: number) => new Date(now + seconds * 1000).toISOString();

test.each([
  [5, "now"],
  [-59, "now"],
  [-60, "1m"],
  [-7200, "2h"],
  [-86_400, "1d"],
  [-1_300_000, "2w"],
  [-4e7, "1y"],
])("%d s from now is %s in the sidebar", (seconds, words) => {
  expect(ago(at(seconds), now)).toBe(words);
});

test.each([
  [-1, "due now"],
  [9, "in 9 s"],
  [1799, "in 30 min"],
  [3599, "in 1 h"],
  [5400, "in 1 h 30 min"],
  [86_400, "in 1 day"],
])("%d s from now is %s", (seconds, words) => {
  expect(until(at(seconds), now)).toBe(words);
});

test.each([
  [200, "<1s"],
  [59_600, "1m 0s"],
  [3_720_000, "1h 2m"],
])("%d ms last %s", (millis, words) => {
  expect(duration(millis)).toBe(words);
});

test("a folder's name is its last part", () => {
  expect(["/a/my café/", "/"].map(baseName)).toEqual(["my café", "/"]);
});

test("an error becomes a sentence, and a path at its start keeps its case", () => {
  const errors = ["the disk is full", "a.txt is gone.", ""];
  expect(errors.map(sentence)).toEqual(["The disk is full.", "a.txt is gone.", ""]);
});
