import { expect, test } from "vitest";
import { queryOf } from "./query";
import { namesPull, partIn } from "./reference";

test("a search is words and qualifiers, and its repository replaces the project", () => {
  const search = `fix  Author:bob label:"good first" total repo:acme/shop`;
  expect(queryOf({ role: "all", project: "p", state: "ready", search })).toEqual({
    state: "open",
    draft: false,
    text: "fix total",
    author: "bob",
    label: "good first",
    repo: "acme/shop",
  });
});

test.each([
  ["https://github.com/acme/shop/pull/12", true, undefined],
  [" https://ghe.example:8443/acme/shop.js/pull/12/files#diff-1 ", true, "files"],
  ["github.com/acme/shop/pull/12/checks?run=1", true, "checks"],
  ["acme/shop#12", true, undefined],
  ["https://github.com/acme/shop/issues/12", false, undefined],
  ["fix acme/shop#12", false, undefined],
  ["12", false, undefined],
])("%s", (text, named, part) => {
  expect([namesPull(text), partIn(text)]).toEqual([named, part]);
});
