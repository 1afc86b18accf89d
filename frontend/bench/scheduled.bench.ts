import type { Page } from "playwright-core";
import { openPage } from "../test/browser";
import { startDaemon, type Daemon } from "../test/daemon";
import { median, millis, type Bench } from "./figure";

const rounds = 21;

/** Each comes once a day, first in twelve hours, so that every lane has marks and nothing runs meanwhile. */
async function addSchedules(daemon: Daemon, count: number) {
  const { id: thread } = await daemon.thread();
  const when = `every day at ${String((new Date().getUTCHours() + 12) % 24).padStart(2, "0")}:30`;
  let made = 0;
  async function add() {
    while (made < count) await daemon.call("schedule.add", { thread, when, zone: "UTC", prompt: `Task ${made++}` });
  }
  await Promise.all(Array.from({ length: 32 }, add));
}

/** From the change of route to the frame after the rows and their weeks are in the page. The page keeps no copy. */
async function timeOpen(page: Page) {
  await page.bringToFront();
  await page.getByRole("link", { name: "Inbox" }).click();
  await page.getByText("Nothing needs you").waitFor();
  return page.evaluate(async () => {
    const began = performance.now();
    location.hash = "#/scheduled";
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector("main [role=img][aria-label$='to come']"));
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - began;
  });
}

const bench: Bench = async (browser, daemon) => {
  const small = await startDaemon();
  try {
    await Promise.all([addSchedules(small, 10), addSchedules(daemon, 10_000)]);
    const pages = [await openPage(browser, small), await openPage(browser, daemon)] as const;
    const [few, many]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      few.push(await timeOpen(pages[0]));
      many.push(await timeOpen(pages[1]));
    }
    for (const page of pages) await page.close();
    const ratio = median(many) / median(few);
    return [
      {
        what: `Opening the list of 10,000 schedules, with its week (Chromium, median of ${rounds})`,
        osmia: `${millis(median(many))}, ${ratio.toFixed(2)}x`,
        baseline: `${millis(median(few))} for a list of 10`,
        target: "within 1.5x",
        met: ratio <= 1.5,
      },
    ];
  } finally {
    await small.stop();
  }
};

export default bench;
