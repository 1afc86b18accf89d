import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Conversation } from "../src/api/types";
import type { Daemon } from "./daemon";

export const tabOf = async (daemon: Daemon, thread: string, index = 0) =>
  (await daemon.call("thread.get", { thread })).conversations[index] as Conversation;

export async function choose(page: Page, picker: string, choice: string) {
  await page.getByRole("button", { name: `${picker}:` }).click();
  await page.getByRole("menuitemradio", { name: choice }).click();
  await page.getByRole("menu").waitFor({ state: "detached" });
}

export async function expectAccessible(page: Page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const { violations } = await page.evaluate(() =>
      (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] }),
    );
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const found = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    expect.soft(found, colorScheme).toEqual([]);
  }
}
