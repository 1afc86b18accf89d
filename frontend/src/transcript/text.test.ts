import { expect, test } from "vitest";
import { revealed, withoutEscapes } from "./text";
import { turnCosts } from "./turn";

test("output loses its colours and titles, and nothing else", () => {
  expect(withoutEscapes("\x1b[1;31mred\x1b[0m \x1b]0;title\x07[ok]")).toBe("red [ok]");
});

test("hidden characters are spelled out", () => {
  expect(revealed("ls\u202e\rrm\x1b\tré\r\n")).toBe("ls\\u{202e}\\u{d}rm\\u{1b}\tré\r\n");
});

test("a turn shows only the costs that were reported", () => {
  const turn = { id: "", seq: 1, kind: "turn", text: "", time: "" } as const;
  expect(turnCosts(turn)).toEqual([]);
  const usage = { input: 12_000, cached: 9000, output: 345, usd: 0.042 };
  expect(turnCosts({ ...turn, millis: 61_400, usage })).toEqual(["1m 1s", "12.3K tokens", "$0.04"]);
});
