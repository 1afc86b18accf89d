import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launch, openPage } from "./browser";
import { startDaemon, type Daemon } from "./daemon";

/** One daemon and one browser for the tests of a file. A page that throws or breaks its CSP fails its test. */
export function rig(options?: Parameters<typeof startDaemon>[0]) {
  const parts = {} as { browser: Browser; daemon: Daemon };
  beforeAll(async () => {
    parts.daemon = await startDaemon(options);
    parts.browser = await launch();
  });
  afterAll(async () => {
    await parts.browser?.close();
    await parts.daemon?.stop();
  });
  async function open(route = "", options?: BrowserContextOptions) {
    const page = await openPage(parts.browser, parts.daemon, route, options);
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    return page;
  }
  return Object.assign(parts, { open });
}

export const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
export const composer = (page: Page) => page.getByRole("textbox", { name: "Prompt" });
export const transcript = (page: Page) => page.getByRole("region", { name: "Transcript" });
export const replies = (page: Page) => page.getByRole("article", { name: "Reply" });
export const sidebar = (page: Page) => page.getByRole("navigation");

export async function send(page: Page, text: string) {
  await composer(page).fill(text);
  await composer(page).press("Enter");
  await expect.poll(() => composer(page).inputValue()).toBe("");
}

/** What "!count n" says. */
export const counted = (n: number) => Array.from({ length: n }, (_, index) => index + 1).join(" ");
