import { expect, test } from "vitest";
import { entriesOf } from "./timeline";
import type { PullEvent, PullReview, PullThread } from "./types";

const author = { login: "bob" };
const at = (minute: number) => new Date(minute * 60_000).toISOString();

const said = (number: number, body = "") => ({
  id: { kind: "review", number } as const,
  url: "",
  author,
  body,
  time: at(number),
});

function review(number: number, verdict: PullReview["verdict"], body?: string): PullEvent {
  return { kind: "review", time: at(number), actor: author, review: { ...said(number, body), verdict } };
}

const thread = (id: number, review: number): PullThread => ({ id, review, path: "a", line: 1, comments: [said(id)] });

test("a thread goes under its review or else by its time, and the review around a reply is left out", () => {
  const timeline = [
    review(1, "comment", "Some notes"),
    review(4, "comment"),
    review(5, "comment"),
    review(7, "approve"),
  ];
  const entries = entriesOf(timeline, [thread(2, 1), thread(3, 99), thread(6, 5)]);
  expect(entries.map(({ event, threads }) => [event?.review?.id.number, threads.map(({ id }) => id)])).toEqual([
    [1, [2]],
    [undefined, [3]],
    [undefined, [6]],
    [7, []],
  ]);
});
