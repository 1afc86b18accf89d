import { readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { expect, test } from "vitest";
import { expectAccessible } from "./axe";
import { diff, file, openPane, pane, refocus, showScope } from "./pane";
import { makeRepository, manyFiles, source } from "./repository";
import { button, rig, transcript } from "./rig";

const lab = rig();

const pixel = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==",
  "base64",
);

test("each kind of change shows in each scope, is staged, and comes back after a discard", async () => {
  const odd = "my café/日本 <b>.ts";
  const repo = await makeRepository(lab.daemon, { [odd]: source(30), "old.txt": "a\nb\nc\n", "gone.txt": "bye\n" });
  await repo.git("switch", "-qc", "work");
  await repo.commit("Add a note", { "note.md": "# Noted\n" });
  await repo.git("mv", "old.txt", "new.txt");
  await rm(join(repo.dir, "gone.txt"));
  const edited = source(30, { 20: 'const value20 = compute("<img src=x>", 20);' });
  await repo.write({ [odd]: edited, "data.bin": Buffer.from([0, 1, 2]), "dot.png": pixel });
  const { page } = await openPane(lab, repo.dir, { viewport: { width: 1300, height: 1500 } });

  await file(page, odd).getByText("<img src=x>").waitFor();
  await file(page, odd).locator(".hljs-keyword").first().waitFor();
  await file(page, "new.txt").getByText("Renamed from old.txt.").waitFor();
  await file(page, "data.bin").getByText("Binary file.").waitFor();
  await file(page, "dot.png").getByText("Added · 1 × 1").waitFor();
  await button(file(page, "gone.txt"), "Comment on removed line 1").waitFor();
  await expectAccessible(page, "changes");
  await button(page, "Side by side").click();
  await file(page, odd).locator("[data-side=new][data-sign='+']").waitFor();
  await file(page, odd).getByText("16 unchanged lines").click();
  await file(page, odd).getByText("value16").first().waitFor();
  await file(page, odd).getByText("Rest of the file").click();
  await file(page, odd).getByText("value30").first().waitFor();

  const tree = page.getByRole("tree");
  await tree.getByRole("treeitem", { name: "my café" }).first().getByRole("checkbox").check();
  await expect.poll(() => repo.git("diff", "--cached", "--name-only", "-z")).toContain(odd);
  await tree.press("End");
  await tree.press("Space");
  await expect.poll(() => repo.git("diff", "--cached", "--name-only")).not.toContain("new.txt");

  await button(file(page, odd), "Discard changes").click();
  await file(page, odd).waitFor({ state: "detached" });
  expect(await readFile(join(repo.dir, odd), "utf8")).toBe(source(30));
  await button(page, "Undo").click();
  await file(page, odd).waitFor();
  expect(await readFile(join(repo.dir, odd), "utf8")).toBe(edited);

  await showScope(page, "Add a note");
  await file(page, "note.md").getByText("# Noted").waitFor();
  expect(await tree.getByRole("treeitem").count()).toBe(1);
  await showScope(page, "Whole branch");
  await file(page, odd).waitFor();
  await file(page, "note.md").waitFor();
});

test("comments follow their lines, last through a reload, and reach the agent as one prompt", async () => {
  const repo = await makeRepository(lab.daemon, { "a.ts": source(9) });
  const edited = source(9, { 4: "const four = 4;", 5: "const five = 5;" });
  await repo.write({ "a.ts": edited });
  const { id, page } = await openPane(lab, repo.dir);
  const field = page.getByRole("textbox", { name: "Comment", exact: true });
  await button(page, "Comment on added line 4").dragTo(button(page, "Comment on added line 5"));
  await page.keyboard.type("Name these ");
  await repo.write({ "a.ts": `// One\n// Two\n${edited}` });
  await refocus(page);
  await page.getByText("Lines 6–7").waitFor();
  await page.keyboard.type("better");
  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await field.fill("Half a thought");
  await expectAccessible(page, "comments");

  await page.reload();
  await page.getByRole("group", { name: "Comment: Lines 6–7" }).getByText("Name these better").waitFor();
  expect(await field.inputValue()).toBe("Half a thought");
  await repo.write({ "a.ts": source(9, { 4: "const other = 0;" }) });
  await refocus(page);
  await page.getByText("Outdated").waitFor();
  await button(page, "Send to agent").click();
  await transcript(page).getByText("Name these better").first().waitFor();
  await page.getByRole("group", { name: "Review" }).waitFor({ state: "detached" });
  const prompts = (await lab.daemon.call("log.read", { thread: id })).items.filter(({ kind }) => kind === "prompt");
  expect(prompts.map(({ text }) => text)).toEqual([expect.stringMatching(/const five = 5;.*better.*Half a thought/s)]);
});

test("the pane follows the picked folder, and keeps its width through a reload", async () => {
  const own = await makeRepository(lab.daemon, { "a.txt": "a\n" });
  const granted = await makeRepository(lab.daemon, { "b.txt": "b\n" });
  await granted.write({ "b.txt": "other\n" });
  const { id, page } = await openPane(lab, own.dir);
  await pane(page).getByText("No uncommitted changes").waitFor();
  await lab.daemon.call("thread.grant", { thread: id, add: [granted.dir] });
  await page.getByRole("button", { name: /^Folder:/ }).click();
  await page.getByRole("menuitemradio", { name: basename(granted.dir) }).click();
  await file(page, "b.txt").getByText("other").waitFor();
  await button(page, "Commit").waitFor();

  await page.getByRole("separator", { name: "Width of the changes" }).press("ArrowLeft");
  await page.reload();
  await file(page, "b.txt").waitFor();
  expect(await pane(page).boundingBox()).toMatchObject({ width: 516 });
  await page.keyboard.press(process.platform === "darwin" ? "Meta+D" : "Control+Shift+D");
  await pane(page).waitFor({ state: "detached" });
});

/** The operations that a page has asked for and that read a repository. */
function watchReads(page: Page) {
  const reads: string[] = [];
  page.on("request", (request) => reads.push(...(/(changes|repo)\.\w+$/.exec(request.url())?.slice(0, 1) ?? [])));
  return reads;
}

const setHidden = (page: Page, value: boolean) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, value);

test("the pane follows tools and the disk while it shows, and reads nothing while hidden", async () => {
  const repo = await makeRepository(lab.daemon, { "a.txt": "a\n" });
  const { id, page } = await openPane(lab, repo.dir);
  await pane(page).getByText("No uncommitted changes").waitFor();
  await repo.write({ "by hand.txt": "typed\n" });
  await file(page, "by hand.txt").getByText("typed").waitFor();
  await button(page, "Commit").waitFor();

  await setHidden(page, true);
  await page.clock.install();
  const reads = watchReads(page);
  await lab.daemon.turn(id, "!write unseen.txt one\n!say Wrote it.");
  await page.getByText("Wrote it.", { exact: true }).waitFor();
  await refocus(page);
  await page.clock.runFor(60_000);
  expect(reads).toEqual([]);

  // With the clock stopped there is no polling, so only events can bring the rest.
  const timers = () => page.clock.runFor(1);
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 5000));
  const shows = (path: string) => expect.poll(() => timers().then(() => file(page, path).count())).toBe(1);
  await setHidden(page, false);
  await shows("unseen.txt");
  await lab.daemon.call("prompt.send", { thread: id, text: "!write tool.txt two\n!count 1000 1000" });
  await shows("tool.txt");
  await repo.write({ "away.txt": "three\n" });
  await refocus(page);
  await shows("away.txt");
  await page.clock.resume();
  await lab.daemon.call("thread.stop", { thread: id });

  await showScope(page, "This turn");
  await file(page, "tool.txt").waitFor();
  expect(await file(page, "unseen.txt").count()).toBe(0);
  await button(page, "Close changes").click();
  await page.clock.runFor(1000);
  reads.length = 0;
  await page.clock.runFor(60_000);
  expect(reads.filter((op) => op.startsWith("changes"))).toEqual([]);
});

test("thousands of files list at once and keep the reader's place, and a big one opens on request", async () => {
  const repo = await makeRepository(lab.daemon, { "a.txt": "a\n" });
  await repo.write({ ...manyFiles(2000, source(4)), "bundle.js": source(60_000) });
  const { page } = await openPane(lab, repo.dir);
  await page.getByPlaceholder("Filter 2,001 files").waitFor();
  await button(file(page, "bundle.js"), "Show it").click();
  await file(page, "bundle.js").getByText("value1", { exact: false }).first().waitFor();
  expect(await diff(page).locator(".diff-row").count()).toBeLessThan(500);

  const far = "part19/file1980.ts";
  await page.getByRole("tree").press("End");
  await page.getByRole("tree").evaluate((tree) => tree.scrollBy(0, -400));
  await page.getByRole("treeitem", { name: "file1980.ts" }).click();
  await file(page, far).getByText("value4").waitFor();
  const topOf = (part: Locator) => part.evaluate((element) => element.getBoundingClientRect().top);
  const top = async () => Math.abs(Math.round((await topOf(file(page, far))) - (await topOf(diff(page)))));
  await expect.poll(top).toBe(0);
  await repo.write({ "above.txt": "new\n" });
  await refocus(page);
  await page.getByPlaceholder("Filter 2,002 files").waitFor();
  await expect.poll(top).toBe(0);
  await page.reload();
  await file(page, far).getByText("value4").waitFor();
  await expect.poll(top).toBe(0);

  await page.getByLabel("Filter files").fill("PART07 0777");
  await file(page, "part07/file0777.ts").waitFor();
  expect(await diff(page).getByRole("region").count()).toBe(1);
});
