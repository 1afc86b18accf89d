import { expect, test } from "vitest";
import { mention, replaceToken, tokenAt, type Token } from "./token";

const at = (marked: string) => tokenAt(marked.replace("|", ""), marked.indexOf("|"));

test.each([
  ["/|", "/"],
  ["/pl|an it", "/pl"],
  ["see @src/a|", "@src/a"],
  ["one\n@|", "@"],
  ["/usr/bin|", undefined],
  ["a /b|", undefined],
  ["me@example|", undefined],
  ["@a |", undefined],
  [`@${"a".repeat(600)}|`, undefined],
])("%.20s completes %s", (marked, expected) => {
  const token = at(marked);
  expect(token && token.mark + token.query).toBe(expected);
});

test("a completion replaces the whole word and leaves one space", () => {
  expect(replaceToken("see @ab now", at("see @a|b now") as Token, "@abc.go")).toEqual({
    text: "see @abc.go now",
    caret: 12,
  });
});

test("a mention is quoted if it has spaces, and absolute among several folders", () => {
  expect(mention({ path: "/p/a b", relative: "a b" })).toBe('@"a b"');
  expect(mention({ path: "/p/a", relative: "a", folder: "p" })).toBe("@/p/a");
});
