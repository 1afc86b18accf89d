import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { expectAccessible } from "./axe";
import { button, composer, replies, rig } from "./rig";

const lab = rig();

const said = (page: Page) => expect.poll(() => replies(page).allInnerTexts());

test("a rewind is previewed, restores the ticked files, hands back the prompt and is undone", async () => {
  const { id, dir } = await lab.daemon.thread({ permissions: "full" });
  const read = (name: string) => readFile(join(dir, name), "utf8");
  const second = "!run echo two >plan.txt; echo x >new.txt\n!say second";
  await lab.daemon.turn(id, "!run echo one >plan.txt\n!say first");
  await lab.daemon.turn(id, second);
  await writeFile(join(dir, "notes.txt"), "by hand");
  const page = await lab.open(`#/thread/${id}`, { reducedMotion: "reduce" });
  const onlooker = await lab.open(`#/thread/${id}`);
  await said(onlooker).toEqual(["first", "second"]);
  await composer(page).fill("half a thought");

  await button(page.getByRole("article", { name: "Your prompt" }).last(), "Message actions").click();
  await page.getByRole("menuitem", { name: "Rewind to here" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("Someone else may have changed 1 file").waitFor();
  await dialog.getByRole("checkbox", { name: "Restore notes.txt" }).uncheck();
  await dialog.getByRole("button", { name: /plan\.txt/ }).click();
  await dialog.locator('[data-sign="+"]', { hasText: "one" }).waitFor();
  await expectAccessible(page, "rewind");

  await writeFile(join(dir, "new.txt"), "changed meanwhile");
  await button(dialog, "Rewind").click();
  await dialog.getByRole("alert").getByText("changed since the preview").waitFor();
  await dialog.getByText("Someone else may have changed 2 files").waitFor();
  await button(dialog, "Rewind").click();
  await expect.poll(() => composer(page).inputValue()).toBe(`${second}\n\nhalf a thought`);
  await said(page).toEqual(["first"]);
  await said(onlooker).toEqual(["first"]);
  expect([await read("plan.txt"), await read("notes.txt")]).toEqual(["one\n", "by hand"]);

  await button(page.getByRole("note", { name: "Rewind" }), "Undo").click();
  await dialog.getByText("brings back 1 prompt").waitFor();
  await page.keyboard.press("Enter");
  await dialog.waitFor({ state: "detached" });
  await said(page).toEqual(["first", "second"]);
  await said(onlooker).toEqual(["first", "second"]);
  expect([await read("plan.txt"), await read("new.txt")]).toEqual(["two\n", "changed meanwhile"]);
});

test("a turn with no snapshot is marked, and its conversation alone can be rewound", async () => {
  const { id, dir } = await lab.daemon.thread();
  await writeFile(join(dir, ".git"), "not a repository");
  await lab.daemon.turn(id, "!say first");
  const page = await lab.open(`#/thread/${id}`, { reducedMotion: "reduce", viewport: { width: 390, height: 700 } });
  await page.getByText("Files cannot be rewound to here").waitFor();
  await button(page.getByRole("article", { name: "Your prompt" }), "Message actions").click();
  await page.getByRole("menuitem", { name: "Rewind to here" }).click();
  await page.getByText("The files stay as they are").waitFor();
  await button(page, "Rewind the conversation only").click();
  await said(page).toEqual([]);
  await expect.poll(() => composer(page).inputValue()).toBe("!say first");
});
