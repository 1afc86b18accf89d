import type { BrowserContextOptions, Page } from "playwright-core";
import { button, type rig } from "./rig";

export const pane = (page: Page) => page.getByRole("complementary", { name: "Changes" });
export const diff = (page: Page) => page.getByRole("region", { name: "Diff", exact: true });
export const file = (page: Page, path: string) => diff(page).getByRole("region", { name: path, exact: true });

/** A new thread in a folder, with its Changes pane open. */
export async function openPane(lab: ReturnType<typeof rig>, dir: string, options?: BrowserContextOptions) {
  const { id } = await lab.daemon.thread({ dir, permissions: "full" });
  const page = await lab.open(`#/thread/${id}`, { reducedMotion: "reduce", ...options });
  await button(page, "Changes").click();
  return { id, page };
}

export async function showScope(page: Page, name: string) {
  await pane(page)
    .getByRole("button", { name: /^Show:/ })
    .click();
  await page.getByRole("menuitemradio", { name }).click();
}

/** What the page hears when its window comes to the front. */
export const refocus = (page: Page) => page.evaluate(() => dispatchEvent(new Event("focus")));
