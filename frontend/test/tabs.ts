import type { Page } from "playwright-core";
import type { Conversation } from "../src/api/types";
import type { Daemon } from "./daemon";

export const tabOf = async (daemon: Daemon, thread: string, index = 0) =>
  (await daemon.call("thread.get", { thread })).conversations[index] as Conversation;

export async function choose(page: Page, picker: string, choice: string) {
  await page.getByRole("button", { name: `${picker}:` }).click();
  await page.getByRole("menuitemradio", { name: choice }).click();
  await page.getByRole("menu").waitFor({ state: "detached" });
}
