import type { Page } from "playwright-core";
import { openPage } from "../test/browser";
import { makeRepository, manyFiles, source } from "../test/repository";
import { median, millis, type Bench } from "./figure";

const rounds = 5;

/** From the change of route, on a page with nothing cached, to the frame after the first comment is on its line. */
async function timeOpen(page: Page, id: string) {
  await page.evaluate(() => void (location.hash = "#/archived"));
  await page.reload();
  await page.getByRole("heading", { name: "Archived", level: 1 }).waitFor();
  return page.evaluate(async (id) => {
    const began = performance.now();
    location.hash = `#/review/${id}`;
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector(".diff [data-comment]"));
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - began;
  }, id);
}

const bench: Bench = async (browser, daemon) => {
  const page = await openPage(browser, daemon);
  async function open(files: number) {
    const repo = await makeRepository(daemon, manyFiles(files, source(80)));
    const edited = manyFiles(files, source(80, { 10: "// Left out for now." }));
    await repo.write(edited);
    const findings = Object.keys(edited)
      .slice(0, 50)
      .map((path) => ({ path, line: 10, priority: "P2", title: "Dead code", body: "Remove it.", evidence: "Unused." }));
    await daemon.cue("", "Review a change.", `!say ${JSON.stringify({ findings })}`);
    const thread = (await daemon.thread({ dir: repo.dir })).id;
    const { id } = await daemon.call("review.start", { thread, with: [{ harness: "demo" }] });
    await daemon.call("review.wait", { id });
    const times: number[] = [];
    for (let round = 0; round < rounds; round++) times.push(await timeOpen(page, id));
    return median(times);
  }
  const [few, many] = [await open(10), await open(3000)];
  await page.close();
  return [
    {
      what: `Opening a proposal of 50 findings on 3,000 files (Chromium, median of ${rounds})`,
      osmia: `${millis(many)}, ${(many / few).toFixed(2)}x`,
      baseline: `${millis(few)} for 10 findings on 10 files`,
      target: "within 1.5x",
      met: many <= 1.5 * few,
    },
  ];
};

export default bench;
