import { setTimeout as pause } from "node:timers/promises";
import type { Page } from "playwright-core";
import { openPage } from "../test/browser";
import { median, millis, quantile, type Bench } from "./figure";

const agents = 50;
const keys = 150;
/** Each agent sends a word this often, about a model's pace. */
const wordMillis = 20;

/** For each key typed into the composer, the time from its event's creation to the end of the next frame. */
async function timeKeys(page: Page) {
  const field = page.getByLabel("Prompt", { exact: true });
  await field.fill("");
  const samples: number[] = [];
  for (let key = 0; key < keys; key++) {
    const press = await page.evaluateHandle(() => ({
      took: new Promise<number>((done) =>
        addEventListener(
          "keydown",
          ({ timeStamp }) => requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp))),
          { once: true },
        ),
      ),
    }));
    // An uneven pace keeps the keys from falling in step with the frames.
    await pause(30 + ((key * 7) % 17));
    await page.keyboard.press("a");
    samples.push(await press.evaluate(({ took }) => took));
  }
  return samples;
}

const summary = (samples: number[]) =>
  `${millis(median(samples))} (95th percentile ${millis(quantile(samples, 0.95))})`;

const bench: Bench = async (browser, daemon) => {
  const threads: string[] = [];
  for (let agent = 0; agent < agents; agent++) {
    const { id } = await daemon.thread();
    await daemon.turn(id, "!say Ready.");
    threads.push(id);
  }
  const page = await openPage(browser, daemon, `#/thread/${threads[0]}`);
  await page.getByRole("button", { name: /Show \d+ more/ }).click();
  const idle = await timeKeys(page);

  const paragraphs = Array<string>(200).fill(`!count 100 ${wordMillis}`).join("\n");
  for (const thread of threads) await daemon.call("prompt.send", { thread, text: paragraphs });
  await page.getByRole("article", { name: "Reply" }).getByText("99 100").first().waitFor();
  const busy = await timeKeys(page);
  const { working } = await daemon.call("daemon.status", {});
  if (working !== agents) throw new Error(`only ${working} of ${agents} agents streamed to the end of the measurement`);
  await page.close();

  const ratio = median(busy) / median(idle);
  return [
    {
      what: `A key in the composer while ${agents} demo agents stream, one of them on screen (Chromium, median of ${keys})`,
      osmia: `${summary(busy)}, ${ratio.toFixed(2)}x`,
      baseline: `${summary(idle)} when idle`,
      target: "within 2x",
      met: ratio <= 2,
    },
  ];
};

export default bench;
