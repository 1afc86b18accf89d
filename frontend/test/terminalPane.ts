import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { openPage } from "./browser";
import type { Daemon } from "./daemon";

export const rowsOf = (page: Page) => page.getByRole("tabpanel").locator(".xterm-rows");

export const shows = (page: Page, text: string | RegExp) => rowsOf(page).filter({ hasText: text }).waitFor();

export async function enter(page: Page, line: string) {
  await page.keyboard.insertText(line);
  await page.keyboard.press("Enter");
}

/** A new thread with its terminal pane open, and the keyboard at a shell's prompt. */
export async function openTerminal(browser: Browser, daemon: Daemon, options?: BrowserContextOptions) {
  const thread = await daemon.thread();
  const page = await openPage(browser, daemon, `#/thread/${thread.id}`, options);
  await page.getByRole("button", { name: "Terminal", exact: true }).click();
  await shows(page, /[$#] /);
  return { page, thread };
}
