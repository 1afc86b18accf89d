import type { Page } from "playwright-core";
import { openPage } from "../test/browser";
import { makeRepository, manyFiles, source } from "../test/repository";
import { median, millis, quantile, type Bench } from "./figure";

const files = 3000;
const rounds = 5;
const frames = 200;
/** A brisk flick: 3,600 pixels a second. */
const pixelsPerFrame = 60;

/** From the click, on a page with nothing cached, to the frame after every file on screen has its lines. */
async function timeOpen(page: Page) {
  await page.reload();
  await page.getByRole("group", { name: "Next step" }).waitFor();
  return page.getByRole("button", { name: "Changes", exact: true }).evaluate(async (button: HTMLElement) => {
    const began = performance.now();
    button.click();
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector(".diff-row") || document.querySelector("section[aria-busy=true]"));
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - began;
  });
}

/** The time between frames while the diff scrolls by that much in each. */
const timeFrames = (page: Page, pixels: number) =>
  page.getByRole("region", { name: "Diff", exact: true }).evaluate(
    async (diff, { pixels, frames }) => {
      const times: number[] = [];
      while (times.length <= frames) {
        times.push(await new Promise(requestAnimationFrame));
        diff.scrollTop += pixels;
      }
      return times.slice(1).map((time, at) => time - (times[at] ?? 0));
    },
    { pixels, frames },
  );

const summary = (gaps: number[]) => `${millis(median(gaps))} (95th percentile ${millis(quantile(gaps, 0.95))})`;

const bench: Bench = async (browser, daemon) => {
  const edited = source(80, { 10: 'const value10 = compute("m", 10);', 50: "// Left out for now." });
  async function open(n: number) {
    const repo = await makeRepository(daemon, manyFiles(n, source(80)));
    await repo.write(manyFiles(n, edited));
    const page = await openPage(browser, daemon, `#/thread/${(await daemon.thread({ dir: repo.dir })).id}`);
    const times: number[] = [];
    for (let round = 0; round < rounds; round++) {
      if (round > 0) await page.getByRole("button", { name: "Close changes" }).click();
      times.push(await timeOpen(page));
    }
    return { page, took: median(times) };
  }
  const few = await open(10);
  await few.page.close();
  const { page, took } = await open(files);
  const still = await timeFrames(page, 0);
  const moving = await timeFrames(page, pixelsPerFrame);
  await page.close();
  return [
    {
      what: `The first screen of a diff of 3,000 files (Chromium, median of ${rounds})`,
      osmia: millis(took),
      baseline: `${millis(few.took)} for 10 files`,
      target: "within 300 ms",
      met: took <= 300,
    },
    {
      what: `A frame while that diff scrolls ${pixelsPerFrame} px in each (Chromium, median of ${frames})`,
      osmia: summary(moving),
      baseline: `${summary(still)} at rest`,
      target: "95% within two frames",
      met: quantile(moving, 0.95) <= 2.1 * median(still),
    },
  ];
};

export default bench;
