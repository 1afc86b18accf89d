import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { chmod, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { expectAccessible } from "./axe";
import { file, openPane, pane, refocus } from "./pane";
import { makeRepository } from "./repository";
import { button, composer, rig, transcript } from "./rig";

const lab = rig();

const step = (page: Page, name: string) => button(page.getByRole("group", { name: "Next step" }), name);

async function choose(page: Page, name: string) {
  await button(page, "Git actions").click();
  await page.getByRole("menuitem", { name }).click();
}

test("the button commits, pushes and proposes, and a hook's refusal loses no message", async () => {
  const repo = await makeRepository(lab.daemon, { "a.txt": "a\n" });
  const remote = `${repo.dir}.git`;
  await repo.git("clone", "-q", "--bare", ".", remote);
  await repo.git("remote", "add", "origin", remote);
  await repo.git("switch", "-qc", "work");
  await repo.write({ "a.txt": "b\n", ".git/hooks/pre-commit": "#!/bin/sh\necho 'Lint found a tab' >&2; exit 1\n" });
  await chmod(join(repo.dir, ".git/hooks/pre-commit"), 0o755);
  const { page } = await openPane(lab, repo.dir);
  const message = page.getByRole("textbox", { name: "Commit message" });
  const dialog = page.getByRole("dialog", { name: "Commit" });
  await step(page, "Commit").click();
  await expect.poll(() => message.inputValue()).not.toBe("");
  await message.fill("Say b\n\nSince a was wrong.");
  await button(dialog, "Commit").click();
  await dialog.getByRole("alert").getByText("Lint found a tab").waitFor();
  await expectAccessible(page, "commit");

  await rm(join(repo.dir, ".git/hooks/pre-commit"));
  await page.reload();
  await step(page, "Commit").click();
  await message.press("Control+Enter");
  await pane(page).getByText("No uncommitted changes").waitFor();
  await step(page, "Push").click();
  await page.getByText("Pushed work to origin").waitFor();
  expect(await repo.git("-C", remote, "log", "-1", "--format=%B", "work")).toBe("Say b\n\nSince a was wrong.");

  const forge = createServer((_, response) => response.end()).listen(0, "127.0.0.1");
  onTestFinished(() => void forge.close());
  await once(forge, "listening");
  const site = `http://127.0.0.1:${(forge.address() as AddressInfo).port}/team/project`;
  await repo.git("remote", "set-url", "origin", `${site}.git`);
  await repo.git("remote", "set-url", "--push", "origin", remote);
  await refocus(page);
  await step(page, "Create PR").click();
  await page.getByRole("textbox", { name: "Title and description" }).fill("Say b\n\nAt last.");
  const [form] = await Promise.all([page.context().waitForEvent("page"), button(page, "Create").click()]);
  await form.waitForURL(`${site}/compare/main...work?body=At+last.&expand=1&title=Say+b`);
});

test("a conflict is aborted, handed to the agent and continued, and the branch lands", async () => {
  const repo = await makeRepository(lab.daemon, { "a.txt": "a\n" });
  await repo.git("branch", "work");
  await repo.commit("Theirs", { "a.txt": "theirs\n" });
  await repo.git("switch", "-q", "work");
  await repo.commit("Ours", { "a.txt": "ours\n" });
  const { page } = await openPane(lab, repo.dir);
  const notice = page.getByRole("group", { name: "Conflicts" });
  await choose(page, "Rebase on main");
  await notice.getByText("The rebase has conflicts in 1 file.").waitFor();
  await button(notice, "Abort…").click();
  await button(page, "Abort").click();
  // An open dialog hides the notice too, so its going proves nothing until the dialog has gone.
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await notice.waitFor({ state: "detached" });
  expect(await readFile(join(repo.dir, "a.txt"), "utf8")).toBe("ours\n");

  await choose(page, "Merge main into this branch");
  await file(page, "a.txt").getByText("=======").waitFor();
  await expectAccessible(page, "conflict");
  await step(page, "Resolve with agent").click();
  await transcript(page).getByText("a.txt").first().waitFor();
  await repo.write({ "a.txt": "both\n" });
  await button(notice, "Continue").click();
  await step(page, "Land").click();
  await button(page.getByRole("dialog", { name: "Land work on main?" }), "Land").click();
  await expect.poll(() => repo.git("show", "main:a.txt")).toBe("both");
});

test("the editor that Settings names opens a file at its first change, on a phone too", async () => {
  const repo = await makeRepository(lab.daemon, { "a b.txt": "1\n2\n" });
  const editor = join(repo.dir, ".git/editor");
  await repo.write({ "a b.txt": "1\ntwo\n", ".git/editor": '#!/bin/sh\necho "$@" > "$0.said"\n' });
  await chmod(editor, 0o755);
  const { page } = await openPane(lab, repo.dir, { viewport: { width: 390, height: 780 } });
  await page.goto(`${lab.daemon.url}/#/settings`);
  await page.getByLabel("Editor", { exact: true }).selectOption("A command…");
  await page.getByLabel("Command", { exact: true }).fill(`${editor} {line} {file}`);
  await button(page, "Save").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.goBack();
  await file(page, "a b.txt").getByText("two").waitFor();
  expect(await pane(page).boundingBox()).toMatchObject({ x: 0, width: 390 });
  await button(page, "Open in editor").click();
  await expect.poll(() => readFile(`${editor}.said`, "utf8")).toBe(`2 ${join(repo.dir, "a b.txt")}\n`);
});

test("a phone keeps half of the title bar for the title, and has the terminal and actions in the menu", async () => {
  const actions = [{ name: "Mark", command: "touch marked" }];
  const repo = await makeRepository(lab.daemon, { ".osmia.json": JSON.stringify({ actions }) });
  const title = "Round the totals of the cart to the nearest cent";
  const { id } = await lab.daemon.thread({ dir: repo.dir, title });
  const page = await lab.open(`#/thread/${id}`, { viewport: { width: 390, height: 780 } });
  await button(page, "Git actions").waitFor();
  expect((await page.getByRole("heading", { name: title }).boundingBox())?.width).toBeGreaterThan(195);
  await button(page, "Thread actions").click();
  await page.getByRole("menuitem", { name: "Run Mark" }).click();
  await expect.poll(() => repo.git("status", "--short")).toBe("?? marked");
  await button(page, "Thread actions").click();
  await page.getByRole("menuitem", { name: "Toggle terminal" }).click();
  await page.getByRole("region", { name: "Terminal pane" }).waitFor({ state: "detached" });
});

test("the pane covers a conversation that would be too narrow beside it", async () => {
  const repo = await makeRepository(lab.daemon, { "a.txt": "1\n" });
  const { page } = await openPane(lab, repo.dir, { viewport: { width: 800, height: 780 } });
  await button(page, "Close changes").waitFor();
  await composer(page).waitFor({ state: "hidden" });
  await button(page, "Hide sidebar").click();
  await composer(page).waitFor();
});
