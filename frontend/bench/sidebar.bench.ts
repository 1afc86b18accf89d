import type { Browser } from "playwright-core";
import { openPage } from "../test/browser";
import type { Daemon } from "../test/daemon";
import { median, millis, type Bench } from "./figure";

const rounds = 21;

async function addThreads(daemon: Daemon, projects: string[], count: number) {
  for (let made = 0; made < count; made += projects.length) {
    await Promise.all(projects.map((project) => daemon.thread({ project, title: `Thread ${made}` })));
  }
}

/** From the call that pins or unpins a thread to the frame after the sidebar shows it. */
async function timePins(browser: Browser, daemon: Daemon, thread: string) {
  const page = await openPage(browser, daemon, "#/inbox");
  await page.getByText("Nothing needs you").waitFor();
  const samples: number[] = [];
  for (let round = 0; round < 2 * rounds; round++) {
    const sample = page.evaluate(
      async ({ thread, token, pin }) => {
        const began = performance.now();
        await fetch(pin ? "/api/thread.pin" : "/api/thread.unpin", {
          method: "POST",
          headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
          body: JSON.stringify({ thread }),
        });
        do await new Promise(requestAnimationFrame);
        while (Boolean(document.querySelector("section[aria-label=Pinned]")) !== pin);
        await new Promise((painted) => setTimeout(painted));
        return performance.now() - began;
      },
      { thread, token: daemon.token, pin: round % 2 === 0 },
    );
    samples.push(await sample);
  }
  await page.close();
  return median(samples);
}

/** Each project has more threads than its first page, so both sidebars draw the same rows. */
const bench: Bench = async (browser, daemon) => {
  const projects: string[] = [];
  for (let n = 0; n < 10; n++) {
    projects.push((await daemon.call("project.add", { name: `Project ${n}`, folders: [] })).id);
  }
  await addThreads(daemon, projects, 100);
  const { id } = await daemon.thread({ project: projects[0] });
  const few = await timePins(browser, daemon, id);
  await addThreads(daemon, projects, 1900);
  const many = await timePins(browser, daemon, id);
  return [
    {
      what: `Pinning a thread among 2,000, until it is drawn (Chromium, median of ${2 * rounds})`,
      osmia: `${millis(many)}, ${(many / few).toFixed(2)}x`,
      baseline: `${millis(few)} among 100`,
      target: "within 2x",
      met: many / few <= 2,
    },
  ];
};

export default bench;
