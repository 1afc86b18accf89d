import { expect, test } from "vitest";
import type { Conversation, Thread } from "../api/types";
import { waitOf } from "./wait";

const now = new Date(2030, 0, 10, 22).getTime();
const limited = (hours: number, state = "waiting") => {
  const wait: Conversation["wait"] = { for: "quota", until: new Date(now + hours * 3_600_000).toISOString() };
  return { state, conversations: [{ state: "idle" }, { state: "waiting", wait }] } as Thread;
};

test("a usage limit shows its hour, or its day when that is far off", () => {
  expect(waitOf(limited(3), now)?.brief).toMatch(/^Until 0?1\D00/);
  expect(waitOf(limited(72), now)?.brief).toMatch(/^Until \D*13\D*$/);
});

test("a tab that needs the owner comes before another's wait", () => {
  expect(waitOf(limited(3, "needs-you"), now)).toBeUndefined();
});
