import { call } from "../api/client";
import { queries } from "../api/queries";
import type { components } from "../api/schema";
import { compact, dollars } from "../ui/format";

type Schemas = components["schemas"];
export type Account = Schemas["Account"];
export type Budget = Schemas["Budget"];
export type Limits = Schemas["Limits"];

export const measures = ["usd", "tokens", "turns"] as const;
export type Measure = (typeof measures)[number];

export const measureLabels: Record<Measure, string> = { usd: "Dollars", tokens: "Tokens", turns: "Turns" };

/** A quantity of a measure, without its noun. */
export function amount(measure: Measure, value: number): string {
  if (measure === "tokens") return compact(value);
  if (measure === "turns") return value.toLocaleString("en");
  return value > 0 && value < 0.01
    ? dollars(value)
    : value.toLocaleString("en", { style: "currency", currency: "USD" });
}

export function withNoun(measure: Measure, value: number): string {
  if (measure === "usd") return amount(measure, value);
  return `${amount(measure, value)} ${value === 1 ? measure.slice(0, -1) : measure}`;
}

export const rereadBudgets = () =>
  Promise.all(["budget.get", "budget.list"].map((op) => queries.invalidateQueries({ queryKey: [op] })));

/** Gives an account these limits and no others. One that is as it was before keeps any raise that it got today. */
export async function saveLimits(account: Account, limits: Limits, before?: Limits) {
  const changed = measures.filter((one) => !before || limits[one] !== before[one]);
  if (changed.length === 0) return;
  const clear = changed.filter((one) => limits[one] === undefined);
  await call("budget.set", { ...account, ...Object.fromEntries(changed.map((one) => [one, limits[one]])), clear });
  await rereadBudgets();
}
