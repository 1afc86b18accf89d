import type { Thread } from "../api/types";
import { stateWords } from "../thread/state";
import { clock } from "../ui/format";

const day = 24 * 60 * 60_000;
const hourOf = (time: string) => clock(time, Date.parse(time));
const dayOf = (time: string) => new Date(time).toLocaleDateString(undefined, { month: "short", day: "numeric" });

/** What a waiting thread waits for: briefly for its row, and in full. */
export function waitOf({ state, conversations }: Thread, now: number) {
  const wait = state === "waiting" ? conversations.find((tab) => tab.state === "waiting")?.wait : undefined;
  switch (wait?.for) {
    case "quota":
      if (!wait.until) return { brief: "Usage limit", full: "Waiting for a usage limit to reset" };
      return {
        brief: `Until ${Date.parse(wait.until) - now < day ? hourOf(wait.until) : dayOf(wait.until)}`,
        full: `Waiting for a usage limit to reset at ${clock(wait.until, now)}`,
      };
    case "budget":
      return { brief: "Over budget", full: wait.reason };
    case "slot":
      return { brief: "In line", full: "Waiting until fewer agents are running" };
    case "terminal":
      return { brief: stateWords.waiting, full: "Prompts wait until you leave the terminal" };
    case "setup":
      return { brief: "Setting up", full: "Prompts wait until the worktree is set up" };
    case "restart":
      return { brief: "Exited", full: "Prompts wait until you start the program again" };
  }
}
