import type { Terminal as Xterm } from "@xterm/xterm";
import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Browser, CDPSession, Page } from "playwright-core";
import { enter, openTerminal, rowsOf, shows } from "../test/terminalPane";
import { median, millis, quantile, type Bench } from "./figure";

const rounds = 3;
const interrupts = 15;

/** A stretch of a build's log, with some colour. It repeats to make 100 MB. */
const block = Array.from({ length: 1250 }, (_, n) =>
  n % 4 === 0
    ? `\x1b[32m[${n % 100}%] Building CXX object src/module${n % 37}/CMakeFiles/module.dir/source_${n}.cpp.o\x1b[0m\n`
    : `c++ -O2 -Wall -Iinclude -Isrc/module${n % 37} -c src/module${n % 37}/source_${n}.cpp -o build/source_${n}.o\n`,
).join("");
const blocks = Math.ceil(100e6 / block.length);
const megabytes = (blocks * block.length) / 1e6;
/** The block as it leaves a PTY. */
const output = block.replaceAll("\n", "\r\n");

/** xterm.js at the pane's size, fed from memory as fast as it parses. */
async function timeAlone(browser: Browser, cols: number, rows: number) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 780 } });
  const { resolve } = createRequire(import.meta.url);
  await page.addStyleTag({ path: resolve("@xterm/xterm/css/xterm.css") });
  await page.addScriptTag({ path: resolve("@xterm/xterm") });
  const elapsed = await page.evaluate(
    async ({ cols, rows, output, blocks }) => {
      const { Terminal } = window as unknown as { Terminal: typeof Xterm };
      const xterm = new Terminal({ cols, rows, fontSize: 12, scrollback: 10_000 });
      xterm.open(document.body);
      const bytes = new TextEncoder().encode(output);
      const began = performance.now();
      const parsed: Promise<void>[] = [];
      for (let n = 0; n < blocks; n++) {
        parsed.push(new Promise((done) => xterm.write(bytes, done)));
        await parsed[n - 16];
      }
      await parsed.at(-1);
      await new Promise(requestAnimationFrame);
      return performance.now() - began;
    },
    { cols, rows, output, blocks },
  );
  await page.close();
  return elapsed;
}

/** From the press of a key, by the event's own clock, to the frame that shows text. */
async function timeKey(page: Page, key: string, text: string) {
  const watch = await rowsOf(page).evaluateHandle((rows, text) => {
    let pressed = 0;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    const elapsed = new Promise<number>((done, fail) => {
      setTimeout(() => fail(new Error(`${text} never showed`)), 120_000);
      new MutationObserver((_, observer) => {
        if (!rows.textContent.includes(text)) return;
        observer.disconnect();
        done(performance.now() - pressed);
      }).observe(rows, { childList: true, subtree: true });
    });
    return { elapsed };
  }, text);
  await page.keyboard.press(key);
  return watch.evaluate(({ elapsed }) => elapsed);
}

/** Counts the bytes that the page hands to xterm.js, from the next load on. */
const countOutput = `{
  window.received = 0;
  window.WebSocket = class extends WebSocket {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => { if (typeof data !== "string") received += data.byteLength - 8; });
    }
  };
}`;

interface Internals {
  _connection: { toImpl(page: Page): { delegate: { _mainFrameSession: { _client: CDPSession } } } };
}

/** Playwright has the page copy every WebSocket message to it in Base64, and has no public way to stop that. */
const stopWatchingNetwork = (page: Page) =>
  (page as unknown as Internals)._connection.toImpl(page).delegate._mainFrameSession._client.send("Network.disable");

async function timeFlood(page: Page, log: string, round: number) {
  const [ready, done] = [`ready-${round}`, `done-${round}`];
  await enter(
    page,
    `stty -echo; clear; printf %s-%s ready ${round}; read _; cat ${log}; printf %s-%s done ${round}; read _`,
  );
  await shows(page, ready);
  await page.evaluate("received = 0");
  const elapsed = await timeKey(page, "Enter", done);
  const missing = output.length * blocks + done.length - (await page.evaluate<number>("received"));
  await page.keyboard.press("Enter");
  return { elapsed, missing };
}

async function timeInterrupt(page: Page, command: string, running: string, round: number) {
  // The interrupt can cut a colour code short, which then swallows the prompt's first letter.
  await enter(page, `clear; PS1=xx-stopped-$((${round}))'# '; ${command}`);
  await shows(page, running);
  // Long enough for every buffer on the way to fill.
  await page.waitForTimeout(400);
  return timeKey(page, "Control+c", `stopped-${round}#`);
}

const bench: Bench = async (browser, daemon) => {
  const log = join(daemon.home, "build.log");
  await writeFile(log, block.repeat(blocks));
  const { page } = await openTerminal(browser, daemon);
  let errors = 0;
  page.on("pageerror", () => errors++);
  await page.addInitScript(countOutput);
  await page.reload();
  await stopWatchingNetwork(page);
  await rowsOf(page).click({ force: true });
  await enter(page, `echo "size $(stty size)."`);
  await shows(page, /size \d/);
  const [, rows, cols] = /size (\d+) (\d+)/.exec(await rowsOf(page).innerText()) ?? [];

  const ours: number[] = [];
  const alone: number[] = [];
  let dropped = 0;
  for (let round = 0; round < rounds; round++) {
    alone.push(await timeAlone(browser, Number(cols), Number(rows)));
    const { elapsed, missing } = await timeFlood(page, log, round);
    ours.push(elapsed);
    dropped += Math.abs(missing);
  }
  const flooded: number[] = [];
  const quiet: number[] = [];
  for (let round = 0; round < interrupts; round++) {
    flooded.push(await timeInterrupt(page, `cat ${log} ${log}`, "Building", 2 * round));
    quiet.push(await timeInterrupt(page, "echo wait$((1)); sleep 60", "wait1", 2 * round + 1));
  }
  await page.close();

  const rate = (times: number[]) => `${((megabytes / median(times)) * 1000).toFixed(1)} MB/s`;
  const share = median(alone) / median(ours);
  return [
    {
      what: `100 MB of build log in the page (Chromium, ${cols}x${rows}, median of ${rounds})`,
      osmia: `${rate(ours)}, ${Math.round(share * 100)}%; ${dropped} bytes dropped, ${errors} errors`,
      baseline: `${rate(alone)} for xterm.js alone`,
      target: "70%, with no bytes dropped",
      met: share >= 0.7 && dropped === 0 && errors === 0,
    },
    {
      what: `Ctrl-C during that flood, until the prompt shows (Chromium, median of ${interrupts})`,
      osmia: `${millis(median(flooded))}; the slowest took ${millis(quantile(flooded, 1))}`,
      baseline: `${millis(median(quiet))} with no flood`,
      target: "within 100 ms",
      met: median(flooded) <= 100,
    },
  ];
};

export default bench;
