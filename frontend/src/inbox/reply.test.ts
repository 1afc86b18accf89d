import { expect, test } from "vitest";
import { noReply, withChoice, withOwn, wordsOf } from "./reply";

const one = { text: "Which?", choices: ["a", "b", "c"].map((label) => ({ label })) };
const several = { ...one, multiple: true };

test("a single answer is the last thing picked or written", () => {
  const picked = withChoice(one, withChoice(one, noReply, "a"), "b");
  expect(wordsOf(picked)).toEqual(["b"]);
  const written = withOwn(one, picked, " neither ");
  expect(wordsOf(written)).toEqual(["neither"]);
  expect(wordsOf(withChoice(one, written, "c"))).toEqual(["c"]);
});

test("several answers keep the question's order, with the owner's words last", () => {
  const reply = ["c", "b", "a", "b"].reduce((so, label) => withChoice(several, so, label), noReply);
  expect(wordsOf(withOwn(several, reply, "d"))).toEqual(["a", "c", "d"]);
});

test("spaces are no answer", () => {
  expect(wordsOf(withOwn(one, noReply, "  "))).toEqual([]);
});
