import { expect, test } from "vitest";
import { expectAccessible } from "./axe";
import { makeRepository } from "./repository";
import { button, composer, rig, send, sidebar } from "./rig";

const lab = rig();

test("a conflict shows in the thread and the sidebar, and goes when it is mended", async () => {
  const { dir } = await makeRepository(lab.daemon, { "price.txt": "10\n" });
  const cheaper = await lab.daemon.thread({ dir, worktree: true, title: "Cheaper" });
  const dearer = await lab.daemon.thread({ dir, worktree: true, title: "Dearer" });
  await lab.daemon.turn(cheaper.id, "!write price.txt 9");
  const page = await lab.open(`#/thread/${dearer.id}`, { reducedMotion: "reduce" });
  await send(page, "!write price.txt 11");
  await page.getByText("Would conflict with “Cheaper” in price.txt.").waitFor();
  const mark = sidebar(page).getByRole("img", { name: "Would conflict with “Dearer”" });
  await mark.waitFor();
  await button(page, "Show files").click();
  await expectAccessible(page, "forecast");

  await page.getByRole("region", { name: "Files that would conflict" }).getByRole("link", { name: "Cheaper" }).click();
  await page.getByText("Would conflict with “Dearer”").waitFor();
  await send(page, "!write price.txt 11");
  await mark.waitFor({ state: "detached" });
  expect(await page.getByText("Would conflict").count()).toBe(0);
});

test("a discard in the window ends a forecast without waiting for the next full scan", async () => {
  const { dir } = await makeRepository(lab.daemon, { "price.txt": "10\n" });
  const first = await lab.daemon.thread({ dir, worktree: true, title: "First" });
  const second = await lab.daemon.thread({ dir, worktree: true, title: "Second" });
  await lab.daemon.turn(first.id, "!write new.txt one");
  await lab.daemon.turn(second.id, "!write new.txt two");
  const page = await lab.open(`#/thread/${second.id}`);
  const notice = page.getByText("Would conflict with “First”");
  await notice.waitFor();
  await button(page, "Changes").click();
  await button(page, "Discard changes").click();
  await notice.waitFor({ state: "detached" });
});

test("a hidden page asks for no forecast", async () => {
  const { id } = await lab.daemon.thread();
  const page = await lab.open(`#/thread/${id}`);
  await composer(page).waitFor();
  const hide = (hidden: boolean) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  await hide(true);
  let asked = 0;
  await page.route("**/api/forecast.get", (route) => (asked++, route.continue()));
  await lab.daemon.turn(id, "!say Finished unseen.");
  await page.getByRole("heading", { name: "Finished unseen." }).waitFor();
  await page.getByRole("article", { name: "Reply" }).waitFor();
  expect(asked).toBe(0);
  await hide(false);
  await expect.poll(() => asked).toBeGreaterThan(0);
});

test("one draft goes to three agents, whose diffs are compared, and keeping one can be undone", async () => {
  const { dir } = await makeRepository(lab.daemon, { "where.txt": "nowhere\n" });
  const { name } = await lab.daemon.call("project.add", { folders: [dir] });
  const page = await lab.open("#/new", { reducedMotion: "reduce" });
  await page.getByRole("button", { name: /^Project:/ }).click();
  await page.getByRole("menuitemradio", { name }).click();
  await page.getByRole("button", { name: /^Permissions:/ }).click();
  await page.getByRole("menuitemradio", { name: /^Full/ }).click();
  await button(page, "Compare with another agent").click();
  await button(page, "Add another").click();
  await button(page, "Add another").click();
  await button(page, "Remove agent 2").click();
  await page.reload();
  await page.getByText("Best of 3.").waitFor();
  await expectAccessible(page, "entrants");
  await composer(page).fill("!run git branch --show-current >where.txt\n!say I wrote **my branch** down.");
  await composer(page).press("Enter");

  const card = (n: number) => page.getByRole("article", { name: `#${n}` });
  for (const n of [1, 2, 3]) await card(n).getByText("my branch").waitFor();
  await card(3).getByText("1 file").waitFor();
  const [contest] = await lab.daemon.call("contest.list", {});
  const third = await lab.daemon.call("thread.get", { thread: contest?.entrants[2]?.thread ?? "" });
  await page.getByRole("button", { name: /^Changes by:.*#2/ }).click();
  await page.getByRole("menuitemradio", { name: "#3" }).click();
  await page
    .getByRole("region", { name: /^Changes by.*#3/ })
    .getByText(third.branch)
    .waitFor();
  await expectAccessible(page, "contest");

  await button(card(3), "Keep").click();
  await card(3).getByText("Kept").waitFor();
  await card(1).getByText("Archived").waitFor();
  await button(page, "Undo").click();
  await card(1).getByText("Done").waitFor();
  await button(card(1), "Open").click();
  await button(page, "Compare").click();
  await page.setViewportSize({ width: 390, height: 800 });
  await card(2).waitFor();
  await expect.poll(() => page.getByRole("region", { name: /^Changes by/ }).count()).toBe(1);

  await page.goto(`${lab.daemon.url}/#/contest/nonesuch`);
  await page.getByText("No such contest").waitFor();
});
