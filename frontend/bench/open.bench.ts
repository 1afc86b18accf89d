import type { Page } from "playwright-core";
import { openPage } from "../test/browser";
import type { Daemon } from "../test/daemon";
import { median, millis, type Bench } from "./figure";

const rounds = 21;

/** A turn of that many items: its prompt, pairs of a thought and a reply, and its end. */
const turnOf = (items: number) =>
  Array.from({ length: items / 2 - 1 }, (_, n) => `!think Hm.\n!say Reply-**${n}**-of-\`${items}\``).join("\n");

/** Both threads end in the same 100 items, so both opens draw the same screen. */
async function threadOf(daemon: Daemon, items: number) {
  const { id } = await daemon.thread();
  for (let left = items - 100; left > 0; left -= 5000) await daemon.turn(id, turnOf(Math.min(left, 5000)));
  await daemon.turn(id, turnOf(100));
  return id;
}

/** From the change of route to the frame after the last reply is in the page. */
async function timeOpen(page: Page, thread: string) {
  await page.getByRole("link", { name: "Inbox" }).click();
  await page.getByText("Nothing needs you").waitFor();
  return page.evaluate(async (thread) => {
    const began = performance.now();
    location.hash = `#/thread/${thread}`;
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector("main")?.textContent.includes("Reply-48-of-100"));
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - began;
  }, thread);
}

const bench: Bench = async (browser, daemon) => {
  const [short, long] = [await threadOf(daemon, 100), await threadOf(daemon, 100_000)];
  const page = await openPage(browser, daemon);
  const shorts: number[] = [];
  const longs: number[] = [];
  for (let round = 0; round < rounds; round++) {
    shorts.push(await timeOpen(page, short));
    longs.push(await timeOpen(page, long));
  }
  await page.close();
  const ratio = median(longs) / median(shorts);
  return [
    {
      what: `Opening a thread of 100,000 items (Chromium, median of ${rounds})`,
      osmia: `${millis(median(longs))}, ${ratio.toFixed(2)}x`,
      baseline: `${millis(median(shorts))} for a thread of 100`,
      target: "within 1.5x",
      met: ratio <= 1.5,
    },
  ];
};

export default bench;
