import { execFileSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { expectAccessible } from "./axe";
import { button, composer, replies, rig, sidebar } from "./rig";
import { choose } from "./tabs";

const lab = rig();

async function addRepository(name: string) {
  const folder = join(lab.daemon.home, name);
  const git = (...args: string[]) => execFileSync("git", args, { env: lab.daemon.env });
  git("init", "-qb", "main", folder);
  git("-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-qm", "1");
  return lab.daemon.call("project.add", { folders: [folder] });
}

async function opened(page: Page) {
  await replies(page).getByText("Hello.").waitFor();
  return lab.daemon.call("thread.get", { thread: new URL(page.url()).hash.split("/")[2] ?? "" });
}

test("one draft keeps its text and files through every choice and a reload", async () => {
  await addRepository("blog");
  const shop = await addRepository("shop");
  const section = await lab.daemon.call("section.add", { name: "Later" });
  const page = await lab.open("#/new", { reducedMotion: "reduce" });
  await composer(page).fill("!say Hello.");
  await page.locator("input[type=file]").setInputFiles({ name: "a.txt", mimeType: "", buffer: Buffer.from("a") });
  await button(page, "Remove a.txt").waitFor();
  await choose(page, "Workspace", "Worktree");
  await button(page, "Compare with another agent").click();
  await choose(page, "Section", "Later");
  await choose(page, "Project", "No project");
  await page.getByText("Best of 2").waitFor({ state: "detached" });
  await choose(page, "Project", "shop");
  await page.reload();
  await page.getByText("Best of 2").waitFor();
  await expectAccessible(page, "draft");
  await button(page, "Remove agent 2").click();
  await button(page, "Send").click();

  const thread = await opened(page);
  expect(thread).toMatchObject({ project: shop.id, section: section.id, worktree: { base: "main" } });
  const { items } = await lab.daemon.call("log.read", { thread: thread.id });
  expect(items.find(({ kind }) => kind === "prompt")?.attachments?.map(({ name }) => name)).toEqual(["a.txt"]);
});

test("a draft that failed half way is one thread, in a private folder and the section chosen last", async () => {
  const section = await lab.daemon.call("section.add", { name: "Retried" });
  const page = await lab.open("#/new");
  await composer(page).fill("!say Hello.");
  await choose(page, "Project", "No project");
  const before = (await lab.daemon.call("thread.list", {})).length;
  await page.route("**/api/prompt.send", (route) => route.abort(), { times: 1 });
  await button(page, "Send").click();
  await page.getByRole("alert").getByText("did not answer").waitFor();
  await choose(page, "Section", "Retried");
  await button(page, "Send").click();

  const thread = await opened(page);
  expect(thread.section).toBe(section.id);
  expect(thread.dir).toContain(thread.id);
  expect(await lab.daemon.call("thread.list", {})).toHaveLength(before + 1);
});

test("a draft with entrants starts a thread for each, in its section", async () => {
  await addRepository("api");
  await lab.daemon.call("section.add", { name: "Race" });
  const page = await lab.open("#/new");
  await composer(page).fill("!say Hello.");
  await choose(page, "Project", "api");
  await button(page, "Compare with another agent").click();
  await button(page, "New thread in Race").click();
  await button(page, "Send").click();
  await page.waitForURL(/#\/contest\//);
  await expect.poll(() => sidebar(page).getByRole("region", { name: "Race" }).getByRole("link").count()).toBe(2);
});

test("a draft names the primary folder's files so that they hold in a worktree", async () => {
  const folders = ["front", "back"].map((name) => join(lab.daemon.home, name));
  for (const [index, folder] of folders.entries()) {
    await mkdir(folder);
    await writeFile(join(folder, `file${index}.txt`), "");
  }
  await lab.daemon.call("project.add", { name: "Pair", folders });
  const page = await lab.open("#/new");
  await choose(page, "Project", "Pair");
  for (const name of ["file0", "file1"]) {
    await composer(page).pressSequentially(`@${name}`);
    await page.getByRole("option", { name }).click();
  }
  await expect.poll(() => composer(page).inputValue()).toBe(`@file0.txt @${folders[1]}/file1.txt `);
});
