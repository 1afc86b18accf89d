import { mkdir, readFile, rmdir } from "node:fs/promises";
import { expect, test } from "vitest";
import { expectAccessible } from "./axe";
import { button, replies, rig, send, sidebar } from "./rig";

const lab = rig();

test("the Usage screen follows spending, by any dimension and range, and exports it", async () => {
  const page = await lab.open("#/new", { reducedMotion: "reduce" });
  await sidebar(page).getByRole("link", { name: "Usage" }).click();
  await page.getByRole("heading", { name: "Nothing spent in this range" }).waitFor();
  expect(await button(page, "Export CSV").isDisabled()).toBe(true);

  const thread = await lab.daemon.thread({ title: "=<b>sums</b>" });
  await lab.daemon.turn(thread.id, "!say one");
  await lab.daemon.turn(thread.id, "!say two");
  await page.getByRole("radio", { name: "Turns 2" }).check();
  await page.getByLabel("Group by").selectOption("By thread");
  await page.getByLabel("Range").selectOption("Last 7 days");
  await page.getByRole("table", { name: "By thread" }).getByRole("link", { name: "=<b>sums</b>" }).waitFor();

  await page.getByText("Show as a table").press("Enter");
  const days = page.getByRole("region", { name: "Turns by day and thread" }).locator("tbody td:last-child");
  await expect.poll(() => days.count()).toBe(7);
  expect((await days.allTextContents()).reduce((sum, turns) => sum + Number(turns), 0)).toBe(2);
  await expectAccessible(page, "usage");

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export CSV").click()]);
  expect(await readFile(await download.path(), "utf8")).toContain(`,'=<b>sums</b>,${thread.id},`);

  await page.getByLabel("Range").selectOption("Choose dates");
  await page.getByLabel("Last day").fill("2020-01-31");
  await page.getByText(/after it ends on 2020-01-31/).waitFor();
  await page.getByLabel("First day").fill("2020-01-01");
  await page.getByRole("heading", { name: "Nothing spent in this range" }).waitFor();
  await page.reload();
  expect(await page.getByLabel("First day").inputValue()).toBe("2020-01-01");
});

test("a thread waits at the limit set from its menu, until the inbox raises it or the limit goes", async () => {
  const thread = await lab.daemon.thread({ title: "Thrifty" });
  const page = await lab.open(`#/thread/${thread.id}`, { reducedMotion: "reduce" });
  const row = sidebar(page).getByRole("link", { name: "Thrifty" });
  const turns = page.getByRole("dialog").getByRole("spinbutton", { name: "Turns" });
  await row.click({ button: "right" });
  await page.getByRole("menuitem", { name: "Set a spending limit…" }).click();
  await turns.fill("1.5");
  await turns.press("Enter");
  await turns.fill("1");
  await expectAccessible(page, "limit dialog");
  await turns.press("Enter");
  await turns.waitFor({ state: "detached" });

  await lab.daemon.turn(thread.id, "!say first");
  await send(page, "!say second");
  await row.getByText("Over budget").waitFor();
  await sidebar(page).getByRole("link", { name: "Inbox" }).click();
  const card = page.getByRole("group", { name: "Budget" });
  await card.getByText("has reached its limit of 1 turn").waitFor();
  await button(card, "Raise and go on").click();
  await row.click();
  await replies(page).getByText("second").waitFor();

  await send(page, "!say third");
  await button(card, "Keep waiting").click();
  await card.waitFor({ state: "detached" });
  await page.getByRole("status").getByText("has reached its limit of 2 turns").waitFor();
  await button(page, "Change limit…").click();
  await page.getByRole("dialog").getByText("2 of 2 turns · Reached").waitFor();
  expect(await turns.evaluate((field) => field === document.activeElement)).toBe(true);
  await turns.fill("");
  await turns.press("Enter");
  await replies(page).getByText("third").waitFor();
});

test("Settings sets the day's limit and the cap, and a thread says that it waits for a slot", async () => {
  const page = await lab.open("#/settings/budgets", { reducedMotion: "reduce" });
  const day = page.getByRole("group", { name: "Daily limit" });
  await button(day, "Edit…").click();
  await page.getByRole("spinbutton", { name: "Dollars" }).fill("12.5");
  await button(page, "Save").click();
  await day.getByText("of $12.50").waitFor();
  await page.getByLabel("Running at once").selectOption("At most 1");
  await page.getByRole("button", { name: "a million" }).click();
  await page.getByRole("textbox", { name: "Dollars" }).fill("$2.50");
  await button(page, "Save").click();
  await button(page, "$2.50 a million…").waitFor();
  expect(await lab.daemon.call("budget.list", {})).toMatchObject({ agents: { cap: 1 }, rate: 2.5 });
  await expectAccessible(page, "budgets");

  const [busy, next] = [await lab.daemon.thread({ title: "Busy" }), await lab.daemon.thread({ title: "Next" })];
  await lab.daemon.call("prompt.send", { thread: busy.id, text: "!hang" });
  await page.getByText("1 running now.").waitFor();
  await lab.daemon.call("prompt.send", { thread: next.id, text: "!say at last" });
  await sidebar(page).getByRole("link", { name: "Next In line" }).click();
  await page.getByText("starts when a slot is free").waitFor();
  await lab.daemon.call("thread.stop", { thread: busy.id });
  await replies(page).getByText("at last").waitFor();
});

test("a schedule's failure in the inbox leads to its thread and to the schedule", async () => {
  const thread = await lab.daemon.thread({ title: "Nightly" });
  const schedule = { thread: thread.id, when: "in 2 days", prompt: "!say done", check: { command: "false" } };
  const { id } = await lab.daemon.call("schedule.add", schedule);
  await lab.daemon.osmia("schedule", "run", id);
  const item = (await lab.open("#/inbox")).getByRole("article");
  expect(await item.getByRole("link", { name: "Its schedule" }).getAttribute("href")).toBe(`#/scheduled/${id}`);
  expect(await item.getByRole("link", { name: "Nightly" }).getAttribute("href")).toBe(`#/thread/${thread.id}`);
});

test("a run that could make no thread is in the inbox under its schedule's name", async () => {
  const dir = `${lab.daemon.home}/fleeting`;
  await mkdir(dir);
  const project = JSON.parse(await lab.daemon.osmia("project", "add", dir, "--json")).id;
  const schedule = { newThread: { project, harness: "demo" }, name: "Digest", when: "in 2 days", prompt: "!say done" };
  const { id } = await lab.daemon.call("schedule.add", schedule);
  await rmdir(dir);
  await lab.daemon.osmia("schedule", "run", id);
  const item = (await lab.open("#/inbox")).getByRole("article").filter({ hasText: "Digest" });
  expect(await item.getByRole("link").getAttribute("href")).toBe(`#/scheduled/${id}`);
});
