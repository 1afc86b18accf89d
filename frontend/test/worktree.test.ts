import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectAccessible } from "./axe";
import { button, composer, replies, rig, send } from "./rig";

const lab = rig();

async function repository(name: string, setup?: string) {
  const dir = join(lab.daemon.home, name);
  await mkdir(dir);
  await writeFile(join(dir, ".osmia.json"), JSON.stringify({ scripts: { setup } }));
  const lines = [
    "init -q -b live",
    "add .",
    "-c user.name=T -c user.email=t@example.com commit -qm First",
    "branch release",
  ];
  for (const line of lines) execFileSync("git", line.split(" "), { cwd: dir, env: lab.daemon.env });
  await lab.daemon.call("project.add", { folders: [dir] });
  return dir;
}

test("a draft starts in a worktree of the chosen branch, and its prompt outlasts a failed setup", async () => {
  await repository("shop", "echo Installing; echo 'error: no network'; exit 1");
  const page = await lab.open("#/new", { reducedMotion: "reduce" });
  await composer(page).fill("!say hello");
  await page.getByRole("button", { name: /^Workspace/ }).click();
  await page.getByRole("menuitemradio", { name: /^Worktree/ }).click();
  await page.getByRole("button", { name: /^Start from: ?live/ }).click();
  await page.getByRole("option", { name: "release" }).waitFor();
  await expectAccessible(page, "worktree base");
  await page.keyboard.type("rel");
  await page.getByRole("option", { name: /^live/ }).waitFor({ state: "detached" });
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: /^Start from: ?release/ }).waitFor();
  await composer(page).press("Enter");

  await page.getByRole("region", { name: "Setup output" }).getByText("error: no network").waitFor();
  expect(await page.getByText("Send a prompt below").count()).toBe(0);
  await expectAccessible(page, "worktree setup");
  await button(page, "Go on anyway").click();
  await expect.poll(() => replies(page).allInnerTexts()).toEqual(["hello"]);
  const [thread] = await lab.daemon.call("thread.list", {});
  expect(thread?.worktree).toMatchObject({ base: "release", branch: expect.stringMatching(/^osmia\/say-hello-/) });
});

test("a missing worktree is made again, and deleting says what would be lost", async () => {
  const { id, dir } = await lab.daemon.thread({ dir: await repository("blog"), worktree: true, title: "Posts" });
  await rm(dir, { recursive: true });
  const page = await lab.open(`#/thread/${id}`, { reducedMotion: "reduce" });
  await button(page, "Make it again").click();
  await page.getByText("The worktree's folder is gone").waitFor({ state: "detached" });
  await send(page, "!write draft.md words\n!say written");
  await expect.poll(() => replies(page).allInnerTexts()).toEqual(["written"]);

  await page.getByRole("list", { name: "Conversations" }).getByRole("link").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Fork into a new worktree" }).click();
  await page.getByRole("heading", { name: "Fork of Posts" }).waitFor();
  const fork = await lab.daemon.call("thread.get", { thread: "Fork of Posts" });
  expect(fork.dir).not.toBe(dir);

  await button(page, "Thread actions").click();
  await page.getByRole("menuitem", { name: "Delete thread…" }).click();
  await button(page, "Delete").click();
  await page.getByRole("alert").getByText("1 uncommitted file (draft.md)").waitFor();
  await expectAccessible(page, "worktree delete");
  await button(page, "Delete with its files").click();
  await expect.poll(() => existsSync(fork.dir)).toBe(false);
  expect(existsSync(join(dir, "draft.md"))).toBe(true);
});

test("a draft's refusal goes once the draft is headed elsewhere", async () => {
  await lab.daemon.call("project.create", { dir: join(lab.daemon.home, "unborn"), git: true });
  const page = await lab.open("#/new", { reducedMotion: "reduce" });
  async function pick(picker: RegExp, name: RegExp) {
    await page.getByRole("button", { name: picker }).click();
    await page.getByRole("menuitemradio", { name }).click();
  }
  await pick(/^Project/, /^unborn/);
  await pick(/^Workspace/, /^Worktree/);
  await composer(page).fill("!say hello");
  await composer(page).press("Enter");
  const refusal = page.getByRole("alert").getByText("has no commit");
  await refusal.waitFor();
  await pick(/^Workspace/, /^Local/);
  await refusal.waitFor({ state: "detached" });
  expect(await composer(page).inputValue()).toBe("!say hello");
});
