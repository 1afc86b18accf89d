import { expect, test } from "vitest";
import { matching, rowsOf } from "./tree";
import type { ChangedFile } from "./types";

const filesAt = (...paths: string[]) => paths.map((path): ChangedFile => ({ path, status: "added", version: "" }));
const drawn = (files: ChangedFile[], closed: string[] = []) =>
  rowsOf(files, closed).map(({ depth, name, files }) => `${" ".repeat(depth)}${name} ${files.length}`);

test("a folder that holds only a folder shares its row, and a closed one hides its files", () => {
  const files = filesAt("a.txt", "a/b/c/one", "a/b/two", "ab/three");
  expect(drawn(files)).toEqual(["a.txt 1", "a/b 2", " c 1", "  one 1", " two 1", "ab 1", " three 1"]);
  expect(drawn(files, ["a/b/"])).toEqual(["a.txt 1", "a/b 2", "ab 1", " three 1"]);
});

test("a nested repository, which git names with a slash, is a file", () => {
  expect(drawn(filesAt("vendor/lib/"))).toEqual(["vendor 1", " lib/ 1"]);
});

test("the filter takes words in any order, case or Unicode form", () => {
  const files = filesAt("src/Cafe\u0301.ts", "src/tea.ts");
  expect(matching(files, " café SRC ")).toEqual(files.slice(0, 1));
});
