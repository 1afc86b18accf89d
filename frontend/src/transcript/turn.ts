import type { Item } from "../api/types";
import { compact, dollars, duration } from "../ui/format";

export const outcomeWords: Record<NonNullable<Item["outcome"]>, string> = {
  completed: "Done",
  failed: "Failed",
  stopped: "Stopped",
  interrupted: "Interrupted",
};

export const deliveryWords = { undelivered: "Not delivered", unknown: "Delivery unknown" };

/** Whether the agent may never have seen the prompt. */
export const wasLost = (delivery: Item["delivery"]) => delivery === "undelivered" || delivery === "unknown";

/** What a turn took: time, tokens and money, as far as the harness said. */
export function turnCosts({ millis, usage }: Pick<Item, "millis" | "usage">): string[] {
  const tokens = usage ? usage.input + usage.output : 0;
  return [
    millis ? duration(millis) : "",
    tokens ? `${compact(tokens)} tokens` : "",
    usage?.usd ? dollars(usage.usd) : "",
  ].filter(Boolean);
}
