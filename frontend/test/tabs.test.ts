import { writeFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { expectAccessible } from "./axe";
import { button, composer, replies, rig, send } from "./rig";
import { choose, tabOf } from "./tabs";
import { enter, shows } from "./terminalPane";

const lab = rig();

const tabs = (page: Page) => page.getByRole("list", { name: "Conversations" }).getByRole("link");
const said = (page: Page) => expect.poll(() => replies(page).allInnerTexts());

test("each tab has its own log, draft and state, and the selected one is remembered", async () => {
  const { id } = await lab.daemon.thread();
  await lab.daemon.turn(id, "!say first");
  const page = await lab.open(`#/thread/${id}`, { reducedMotion: "reduce" });
  await composer(page).fill("kept for the first");
  await button(page, "New tab").click();
  await page.getByRole("menuitem", { name: "Demo" }).click();
  await page.getByText("Nothing here yet").waitFor();
  await page.getByRole("menu").waitFor({ state: "detached" });
  await expect.poll(() => composer(page).evaluate((field) => field === document.activeElement)).toBe(true);
  await send(page, "!say second\n!hang");
  await said(page).toEqual(["second"]);
  await tabs(page).nth(1).dblclick();
  await page.getByRole("textbox", { name: "Title" }).fill("Review");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: /^Review ?, Working/ }).waitFor();
  await expectAccessible(page, "tabs");

  await page.keyboard.press("ControlOrMeta+Shift+BracketRight");
  await said(page).toEqual(["first"]);
  expect(await composer(page).inputValue()).toBe("kept for the first");
  expect(await button(page, "Stop").count()).toBe(0);
  await button(page, "Search").click();
  await page.getByRole("option", { name: "Go to tab: Review" }).click();
  await said(page).toEqual(["second"]);
  await page.goto(`${lab.daemon.url}/#/thread/${id}`);
  await page.reload();
  await button(page, "Stop").click();
  await expect.poll(async () => (await tabOf(lab.daemon, id, 1)).state).toBe("idle");

  await button(page, "Close Review").click();
  await button(page, "Close tab").click();
  await expect.poll(() => tabs(page).count()).toBe(1);
  await tabs(page).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Fork into a new tab" }).click();
  await page.locator("[aria-current=true]", { hasText: "Fork of" }).waitFor();
  await said(page).toEqual(["first"]);
});

test("a conversation moves to a terminal program, whose terminal is its own pane", async () => {
  const { path } = await lab.daemon.call("settings.get", {});
  await writeFile(path, '[harness.shell]\nlabel = "Shell"\nterminal = "/bin/sh"\n');
  const { id } = await lab.daemon.thread();
  await lab.daemon.turn(id, "!say before");
  const page = await lab.open(`#/thread/${id}`, { reducedMotion: "reduce" });
  await choose(page, "Harness", "Shell");
  await page.getByRole("textbox", { name: "Brief" }).fill("");
  await button(page, "Move").click();
  await page.getByRole("button", { name: "Permissions:" }).getByText("Unchecked").waitFor();
  expect(await page.getByRole("button", { name: /^(Model:|Plan$)/ }).count()).toBe(0);

  await page.getByRole("radio", { name: "Terminal" }).click();
  await shows(page, /[$#] /);
  await send(page, "echo $((6 * 7))");
  await shows(page, "42");
  await expectAccessible(page, "agent's terminal");
  await button(page, "Terminal").click();
  await page.getByRole("tab").waitFor();
  expect(await page.getByRole("tab").allInnerTexts()).toEqual(["sh"]);
  await button(page, "Hide terminal pane").click();

  await page.getByRole("textbox", { name: "Terminal input" }).focus();
  await enter(page, "exit");
  await page.getByText("Shell has exited.").waitFor();
  await button(page, "Start it again").click();
  await page.getByText("Shell has exited.").waitFor({ state: "detached" });
  await shows(page, /[$#] /);
  await page.getByRole("radio", { name: "Chat" }).click();
  await replies(page).first().getByText("before").waitFor();
});
