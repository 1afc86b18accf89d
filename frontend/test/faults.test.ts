import { expect, test } from "vitest";
import { button, composer, counted, replies, rig, send } from "./rig";

const lab = rig();

const promptsOf = async (thread: string) =>
  (await lab.daemon.call("log.read", { thread })).items.filter(({ kind }) => kind === "prompt").map(({ text }) => text);

test("a reply streams through a daemon crash with nothing doubled or missing", async () => {
  const { id } = await lab.daemon.thread();
  const page = await lab.open(`#/thread/${id}`);
  await composer(page).waitFor();
  const seen = await page.evaluateHandle(() => {
    const texts = new Set<string>();
    const reply = () => Array.from(document.querySelectorAll("[aria-label=Reply]"), (one) => one.textContent).join("|");
    new MutationObserver(() => texts.add(reply())).observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
    });
    return texts;
  });
  // The turn never ends, so the reply is still streaming whenever the crash lands.
  await send(page, "!count 200 10\n!hang");
  await replies(page).getByText("19 20").waitFor();
  await lab.daemon.crash();
  await page.getByText("Disconnected").waitFor();
  await lab.daemon.osmia("daemon", "start");
  await page.getByText("Disconnected").waitFor({ state: "detached" });
  await expect.poll(() => replies(page).allInnerTexts()).toEqual([counted(200)]);
  const texts = await seen.evaluate((texts) => [...texts]);
  expect(texts.filter((text) => !counted(200).startsWith(text))).toEqual([]);

  await button(page, "Stop").click();
  await page.getByText("Stopped", { exact: true }).waitFor();
  expect(await replies(page).allInnerTexts()).toEqual([expect.stringContaining(counted(200))]);
});

test("a draft outlives a reload, a change of screen and a failed send", async () => {
  const { id } = await lab.daemon.thread({ title: "Drafted" });
  const page = await lab.open(`#/thread/${id}`);
  await composer(page).fill("!say Kept.");
  await page.reload();
  await page.getByRole("link", { name: "New thread" }).first().click();
  await expect.poll(() => composer(page).inputValue()).toBe("");
  await page.goBack();
  await expect.poll(() => composer(page).inputValue()).toBe("!say Kept.");

  await lab.daemon.crash();
  await page.getByText("Disconnected").waitFor();
  await composer(page).press("Enter");
  await page.getByRole("alert").getByText("did not answer").waitFor();
  await lab.daemon.osmia("daemon", "start");
  await composer(page).press("Enter");
  await replies(page).getByText("Kept.").waitFor();
  expect(await promptsOf(id)).toEqual(["!say Kept."]);
});

test("a new thread whose answer was lost is not doubled by a retry", async () => {
  await lab.daemon.thread();
  const before = await lab.daemon.call("thread.list", {});
  const page = await lab.open("#/new");
  await page.route("**/api/prompt.send", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.getByRole("button", { name: /Harness: Demo/ }).waitFor();
  await composer(page).fill("!say Just once.");
  await composer(page).press("Enter");
  await page.getByRole("alert").waitFor();
  await page.reload();
  await page.getByRole("button", { name: /Harness: Demo/ }).waitFor();
  await composer(page).press("Enter");
  await page.getByText(/^Done at/).waitFor();
  expect(await lab.daemon.call("thread.list", {})).toHaveLength(before.length + 1);
  expect(await promptsOf(page.url().split("/").at(-1) ?? "")).toEqual(["!say Just once."]);
});

test("Enter that confirms an IME composition does not send", async () => {
  const { id } = await lab.daemon.thread();
  const page = await lab.open(`#/thread/${id}`);
  await composer(page).fill("!say ");
  const input = await page.context().newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
  await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await input.send("Input.insertText", { text: "日本" });
  await composer(page).press("Enter");
  await page.getByText(/^Done at/).waitFor();
  expect(await promptsOf(id)).toEqual(["!say 日本"]);
});

test("a prompt that the agent never read offers Resend", async () => {
  const { id } = await lab.daemon.thread();
  await lab.daemon.turn(id, "!deaf");
  const page = await lab.open(`#/thread/${id}`);
  await send(page, "!say Heard at last.");
  await page.getByText("Sending…").waitFor();
  await button(page, "Stop").click();
  await page
    .getByText(/Not delivered|Delivery unknown/)
    .first()
    .waitFor();
  await button(page, "Resend").click();
  await replies(page).getByText("Heard at last.").waitFor();
});

test("a token that the daemon does not know signs the page out", async () => {
  const page = await lab.open("#/inbox");
  await page.evaluate(() => localStorage.setItem("osmia.token", "stale"));
  await page.reload();
  await page.getByText("osmia open --browser").waitFor();
  expect(await page.getByRole("navigation").count()).toBe(0);
});
