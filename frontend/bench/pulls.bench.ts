import type { Page } from "playwright-core";
import { openPage } from "../test/browser";
import { startDaemon } from "../test/daemon";
import { median, millis, type Bench } from "./figure";

const rounds = 7;
const pulls = 20;

/** From the start of a page's load to the frame after something is in it. */
async function timeLoad(page: Page, selector: string) {
  await page.bringToFront();
  await page.reload({ waitUntil: "commit" });
  return page.evaluate(async (selector) => {
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector(selector));
    return performance.now();
  }, selector);
}

const bench: Bench = async (browser) => {
  const daemon = await startDaemon({ github: true });
  try {
    await daemon.hub.run("repo", "acme/shop", "README.md", "# Shop\n");
    for (let at = 0; at < pulls; at++) {
      await daemon.hub.run("commit", "acme/shop", `work-${at}`, "a.txt", `${at}\n`);
      await daemon.hub.run("open", "acme/shop", "owner", `work-${at}`, `Work ${at}`);
    }
    const [list, inbox] = [await openPage(browser, daemon, "#/pulls"), await openPage(browser, daemon, "#/inbox")];
    await list.getByText("Work 0").waitFor();
    // From here GitHub never answers, so only the cache can fill the list.
    await list.addInitScript(`{
      const send = fetch;
      window.fetch = (url, options) =>
        String(url).endsWith("pull.list") && !options.body.includes("cached") ? new Promise(() => {}) : send(url, options);
    }`);
    const [listed, empty]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      listed.push(await timeLoad(list, "main li > a"));
      empty.push(await timeLoad(inbox, "main h2"));
    }
    for (const page of [list, inbox]) await page.close();
    const ratio = median(listed) / median(empty);
    return [
      {
        what: `Loading the window at ${pulls} cached pull requests while GitHub is silent (Chromium, median of ${rounds})`,
        osmia: `${millis(median(listed))}, ${ratio.toFixed(2)}x`,
        baseline: `${millis(median(empty))} at an empty inbox`,
        target: "within 1.5x",
        met: ratio <= 1.5,
      },
    ];
  } finally {
    await daemon.stop();
  }
};

export default bench;
