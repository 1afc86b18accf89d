import type { Locator, Page } from "playwright-core";
import { expect, test } from "vitest";
import { button, replies, rig, send, transcript } from "./rig";

const lab = rig();

const say = (...lines: string[]) => `!say ${lines.join("\\n")}`;
const numbered = (n: number) => Array.from({ length: n }, (_, index) => `!think Hm.\n!say Reply-${index}`).join("\n");
const topOf = async (row: Locator) => Math.round((await row.boundingBox())?.y ?? NaN);
const gapOf = (page: Page) =>
  transcript(page).evaluate((list) => list.scrollHeight - list.clientHeight - list.scrollTop);
const frames = (page: Page) =>
  page.evaluate(() => new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame)));

async function scrollBy(page: Page, pixels: number) {
  await transcript(page).evaluate((list, pixels) => list.scrollBy(0, pixels), pixels);
  await frames(page);
}

test("hostile Markdown stays text, and only web and mail links open", async () => {
  const { id } = await lab.daemon.thread({ title: "<img src=x onerror=alert(1)>" });
  const html = [
    "<script>window.ran = 1</script>",
    '<img src="x" onerror="window.ran = 1">',
    "<style>body{display:none}</style>",
    '<iframe src="/"></iframe>',
  ];
  const pixel = `${lab.daemon.url}/pixel.png`;
  const links = `[run](javascript:window.ran=1) [local](file:///tmp) [route](#/settings) [web](${lab.daemon.url}/icon.svg) ![pixel](${pixel})`;
  const page = await lab.open(`#/thread/${id}`);
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await send(page, say([...html, links].join("\\n\\n")));
  await page.getByText(/^Done at/).waitFor();
  await replies(page).getByText("Image: pixel").waitFor();
  for (const source of html) expect(await replies(page).innerText()).toContain(source);
  expect(await page.locator("main :is(script, img, style, iframe)").count()).toBe(0);
  expect(await replies(page).getByRole("link").allInnerTexts()).toEqual(["web", "Image: pixel"]);
  expect(requests).not.toContain(pixel);
  expect(await page.evaluate(() => "ran" in window)).toBe(false);

  const [opened] = await Promise.all([
    page.context().waitForEvent("page"),
    page.getByRole("link", { name: "web" }).click(),
  ]);
  await opened.waitForURL(/icon\.svg/);
  expect(page.url()).toContain(id);
});

test("code is highlighted and copies as written", async () => {
  const { id } = await lab.daemon.thread();
  await lab.daemon.turn(id, say("```go", "func main() {", '  println("<b>")', "}", "```"));
  const page = await lab.open(`#/thread/${id}`);
  await page.locator(".hljs-keyword", { hasText: "func" }).waitFor();
  await button(page, "Copy code").click();
  await button(page, "Copied").waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('func main() {\n  println("<b>")\n}');
});

test("20 MB on one line shows a preview and opens in full", async () => {
  const { id } = await lab.daemon.thread({ permissions: "full" });
  await lab.daemon.turn(id, "!big 20000000\n!say Still going.");
  const page = await lab.open(`#/thread/${id}`);
  await replies(page).getByText("Still going.").waitFor();
  await transcript(page).getByRole("button", { name: "20000000 bytes" }).click();
  await page.getByText("A preview of 20.0 MB").waitFor();
  await button(page, "Open in full").click();
  const shown = () =>
    page
      .getByRole("dialog")
      .locator("pre")
      .evaluate((pre) => pre.textContent.length);
  await expect.poll(shown).toBe(2 ** 20);
  await button(page, "Last part").click();
  await page.getByText("Part 20 of 20").waitFor();
  await expect.poll(shown).toBe(20_000_000 - 19 * 2 ** 20);
});

test("a long thread opens at its end, pages back without a jump, and keeps its place through a reload", async () => {
  const { id, conversations } = await lab.daemon.thread();
  await lab.daemon.turn(id, numbered(200));
  const page = await lab.open(`#/thread/${id}`);
  const reply = (n: number) => replies(page).getByText(`Reply-${n}`, { exact: true });
  await reply(199).waitFor();
  await expect.poll(() => gapOf(page)).toBeLessThan(2);
  expect(await replies(page).count()).toBeLessThan(30);

  const asked = page.waitForRequest("**/api/log.read");
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/api/log.read", (route) => released.then(() => route.continue()), { times: 1 });
  await scrollBy(page, -1e6);
  await asked;
  await frames(page);
  const top = await topOf(reply(152));
  release();
  await reply(149).waitFor();
  await expect.poll(() => topOf(reply(152))).toBe(top);

  await scrollBy(page, -1000);
  const middle = await topOf(reply(138));
  const slot = `osmia.place.${conversations[0]?.id}`;
  await expect.poll(() => page.evaluate((slot) => sessionStorage.getItem(slot), slot)).not.toBeNull();
  await page.reload();
  await expect.poll(async () => Math.abs((await topOf(reply(138))) - middle)).toBeLessThan(80);

  await expect.poll(() => scrollBy(page, -1e6).then(() => reply(0).count())).toBe(1);
  await button(page, "Latest").click();
  await reply(199).waitFor();
});

test("streaming follows the end, but takes neither the scroll nor a selection", async () => {
  const { id } = await lab.daemon.thread();
  await lab.daemon.turn(id, numbered(30));
  const page = await lab.open(`#/thread/${id}`);
  await send(page, "!count 100000 5");
  const streaming = replies(page).filter({ hasText: /^1 2 3/ });
  const grown = async () => {
    const height = () => transcript(page).evaluate((list) => list.scrollHeight);
    const before = await height();
    await expect.poll(height).toBeGreaterThan(before + 40);
  };
  await streaming.waitFor();
  await grown();
  await expect.poll(() => gapOf(page)).toBeLessThan(2);

  await transcript(page).hover();
  await page.mouse.wheel(0, -150);
  await button(page, "Latest").waitFor();
  await grown();
  const top = await topOf(streaming);
  await grown();
  expect(await topOf(streaming)).toBe(top);

  await streaming
    .locator("p")
    .evaluate(({ firstChild }) => firstChild && getSelection()?.setBaseAndExtent(firstChild, 2, firstChild, 7));
  await lab.daemon.call("thread.stop", { thread: id });
  await page.getByText("Stopped", { exact: true }).waitFor();
  expect(await page.evaluate(() => String(getSelection()))).toBe("2 3 4");
  await page.evaluate(() => getSelection()?.removeAllRanges());
  const stored = (await lab.daemon.call("log.read", { thread: id })).items.findLast(({ kind }) => kind === "reply");
  await expect.poll(() => streaming.locator("p").first().innerText()).toBe(stored?.text);
});
