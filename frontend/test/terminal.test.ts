import axe from "axe-core";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import type { Thread } from "../src/api/types";
import { launch } from "./browser";
import { startDaemon, type Daemon } from "./daemon";
import { enter, openTerminal, rowsOf, shows } from "./terminalPane";

let browser: Browser;
let daemon: Daemon;
let page: Page;
let thread: Thread;
let errors: Error[];

beforeAll(async () => {
  [browser, daemon] = await Promise.all([launch(), startDaemon()]);
});
afterAll(() => Promise.all([browser.close(), daemon.stop()]));
beforeEach(async () => {
  ({ page, thread } = await openTerminal(browser, daemon));
  errors = [];
  page.on("pageerror", (error) => errors.push(error));
});
afterEach(async () => {
  await page.close();
  expect(errors).toEqual([]);
});

const terminals = () => daemon.call("terminal.list", { thread: thread.id });
const tab = (name: string) => page.getByRole("tab", { name, exact: true });
const button = (name: string) => page.getByRole("button", { name, exact: true });

test("tabs open, keep their own shells, show an exit and close", async () => {
  await enter(page, "echo first-$((1+1))");
  await shows(page, "first-2");
  await button("New terminal").click();
  await tab("sh 2").and(page.locator("[aria-selected=true]")).waitFor();
  await shows(page, /[$#] /);
  await enter(page, "exit 3");
  await page.getByText("sh exited with status 3.").waitFor();
  await button("Close tab").click();
  await shows(page, "first-2");
  expect(await terminals()).toHaveLength(1);

  await tab("sh").press("Delete");
  await page.getByRole("region", { name: "Terminal pane" }).waitFor({ state: "detached" });
  await expect.poll(terminals).toEqual([]);
});

test("the program's size follows the pane", async () => {
  await enter(page, `exec perl -e '$SIG{WINCH} = $s = sub { print "\\ec", qx(stty size) }; &$s; sleep 1 while 1'`);
  const size = async () => (await rowsOf(page).innerText()).trim().split(/\s/).map(Number);
  await shows(page, /^\d+ \d+/);
  const [rows, cols = 0] = await size();
  expect(rows).toBe(await rowsOf(page).locator("> div").count());
  await page.setViewportSize({ width: 900, height: 780 });
  await expect.poll(async () => (await size())[1]).toBeLessThan(cols - 30);
});

test("a reload and a crash of the daemon double nothing and lose nothing", async () => {
  await enter(page, "clear; echo before-$((1+1))");
  await shows(page, "before-2");
  await page.reload();
  await shows(page, "before-2");
  await daemon.crash();
  await page.getByRole("tabpanel").getByText("Reconnecting").waitFor();
  await rowsOf(page).click({ force: true });
  await enter(page, "echo during-$((1+2))");
  await daemon.osmia("daemon", "start");
  await shows(page, "during-3");
  expect((await rowsOf(page).innerText()).match(/(before|during)-\d/g)).toEqual(["before-2", "during-3"]);
});

test("a replay answers no old query, and brings bracketed paste back", async () => {
  await enter(page, String.raw`stty -icanon; printf '\033c\033[?1004h\033[?1004l\033[?2004h\033[6n'; cat -v >typed`);
  await shows(page, "[1;1R");
  await page.reload();
  await shows(page, "[1;1R");
  await rowsOf(page).click({ force: true });
  await page.evaluate(() => navigator.clipboard.writeText("pasted"));
  await page.keyboard.press("ControlOrMeta+Shift+V");
  await shows(page, "201~");
  expect((await rowsOf(page).innerText()).trim()).toBe("^[[1;1R^[[200~pasted^[[201~");
});

test("scrollback that was padded for one width replays cleanly at another", async () => {
  // As zsh does before each prompt: a mark, spaces to the edge, and a return that overwrites the mark.
  await enter(page, String.raw`clear; printf "%%%$(($(tput cols) - 1))s\rpadded\033[K\n" ""`);
  await shows(page, /^padded/);
  await page.getByRole("button", { name: "Hide terminal pane" }).click();
  await page.setViewportSize({ width: 800, height: 780 });
  await button("Terminal").click();
  await shows(page, "padded");
  expect(await rowsOf(page).innerText()).toMatch(/^padded/);
});

test("search reaches 10,000 lines back after a flood", async () => {
  await enter(page, "seq -f line-%.0f. 300000 | cat");
  await shows(page, "line-300000.");
  await button("Find").click();
  await page.getByRole("textbox", { name: "Find in terminal" }).fill("line-290010.");
  await page.getByText("1 of 1").waitFor();
  await shows(page, "line-290010.");
  await page.keyboard.insertText("x");
  await page.getByText("No matches").waitFor();
  await page.keyboard.press("Escape");
  await enter(page, "echo back-$((2+2))");
  await shows(page, "back-4");
});

test("only web links open, and no program writes the clipboard", async () => {
  const opened: string[] = [];
  await page.exposeFunction("open", (url: string) => opened.push(url));
  await page.evaluate(() => navigator.clipboard.writeText("mine"));
  const link = (url: string) => String.raw`\033]8;;${url}\007labelled-link\033]8;;\007\n`;
  const [plain, labelled] = [`${daemon.url}/plain`, `${daemon.url}/labelled`];
  await enter(page, String.raw`printf '\033c\033]52;c;dGhlaXJz\007${link("file:///tmp")}${link(labelled)}${plain}\n'`);
  await shows(page, /^labelled-link/);
  for (const row of [0, 1, 2]) {
    const line = rowsOf(page).locator("> div").nth(row);
    await line.click({ force: true, position: { x: 20, y: 6 } });
  }
  await expect.poll(() => opened).toEqual([labelled, plain]);
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("mine");
});

test.each(["light", "dark"] as const)("axe finds nothing in the %s theme", async (colorScheme) => {
  await page.emulateMedia({ colorScheme });
  await enter(page, "exit 1");
  await button("Close tab").waitFor();
  await button("Find").click();
  await page.evaluate(axe.source);
  const found = await page.evaluate<axe.AxeResults>(`axe.run('[aria-label="Terminal pane"]')`);
  expect(found.violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`)).toEqual([]);
});
