import { expect, test } from "vitest";
import type { InboxItem, Item } from "../api/types";
import type { Log } from "../state/log";
import { foldsTo, rowsOf, type Folds } from "./rows";

const reply = (id: string, seq: number, parent?: string): Item => ({
  id,
  seq,
  parent,
  kind: "reply",
  text: id,
  time: "",
});
const agent = (id: string, seq: number, parent?: string, output = ""): Item => ({
  ...reply(id, seq, parent),
  kind: "tool",
  tool: { kind: "agent", name: "Agent", input: "", output },
});
const logOf = (items: Item[], live: Item[] = []): Log => ({
  thread: "t",
  conversation: "c",
  items,
  live,
  more: false,
  queue: [],
});
const outline = (log: Log, folds: Folds = {}) =>
  rowsOf(log, [], folds).map(({ key, depth = 0 }) => ">".repeat(depth) + key);

test("running subagents show their own work, stored and live, and fold when they end", () => {
  const work = [reply("a1", 1, "a"), reply("b1", 2, "b")];
  const running = logOf(work, [agent("a", 0), agent("b", 0), reply("a2", 0, "a")]);
  expect(outline(running)).toEqual(["a", ">a1", ">a2", "b", ">b1"]);
  expect(outline(running, { a: false })).toEqual(["a", "b", ">b1"]);
  expect(outline(logOf([...work, agent("b", 3), agent("a", 4)]))).toEqual(["b", "a"]);
});

test("work in the background joins its earlier call, or a stand-in until that is read", () => {
  const later = [reply("x", 2), reply("a1", 3, "a"), reply("y", 4), reply("a2", 5, "a")];
  expect(outline(logOf(later), { a: true })).toEqual(["x", "a", ">a1", ">a2", "y"]);
  expect(outline(logOf([agent("a", 1), ...later]), { a: true })).toEqual(["a", ">a1", ">a2", "x", "y"]);
});

test("a result shows unless it repeats the subagent's last words", () => {
  const ending = (output: string) =>
    outline(logOf([reply("a1", 1, "a"), agent("a", 2, undefined, output)]), { a: true });
  expect(ending("a1")).toEqual(["a", ">a1"]);
  expect(ending("It broke")).toEqual(["a", ">a1", ">result:a"]);
});

test("an item two subagents deep can be brought into sight", () => {
  const log = logOf([reply("deep", 1, "b"), agent("b", 2, "a"), agent("a", 3)]);
  expect(outline(log, foldsTo(log, "deep"))).toEqual(["a", ">b", ">>deep"]);
});

test("only this conversation's cards show, and a plan that was the reply is not repeated", () => {
  const card = (id: string, kind: InboxItem["kind"], input: string, conversation = "c") =>
    ({ id, kind, input, conversation }) as InboxItem;
  const inbox = [card("1", "plan", "x"), card("2", "plan", "y"), card("3", "failure", ""), card("4", "plan", "x", "d")];
  expect(rowsOf(logOf([reply("x", 1)]), inbox, {}).slice(1)).toMatchObject([
    { key: "waiting:1", above: true },
    { key: "waiting:2", above: false },
  ]);
});
