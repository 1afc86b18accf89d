import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { expectAccessible } from "./axe";
import { button, composer, replies, rig, transcript } from "./rig";

const lab = rig();
const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());
const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

/** The marked text, if the reader can see it. */
const found = (page: Page) =>
  page.evaluate(() => {
    const [range] = (CSS.highlights.get("found") ?? []) as Iterable<Range>;
    if (!range) return undefined;
    const { x, y, height } = range.getBoundingClientRect();
    const seen = document.elementFromPoint(x + 2, y + height / 2)?.contains(range.startContainer);
    return seen ? range.toString() : undefined;
  });

test("find reaches matches that are not loaded, folded away or deep in a box", async () => {
  const { id } = await lab.daemon.thread({ permissions: "full" });
  await lab.daemon.turn(id, "!run seq 200; printf 'NEE%s (1)\\n' DLE; seq 200");
  await lab.daemon.turn(id, "!think Hm.\n!say Hay.\n".repeat(120));
  await lab.daemon.turn(id, "!say A needle (1) in **sight**.");
  const page = await lab.open(`#/thread/${id}`, { reducedMotion: "reduce" });
  await composer(page).press("ControlOrMeta+f");
  await page.getByLabel("Find in thread").fill("Needle (1)");
  const search = page.getByRole("search");
  await search.getByText("3 of 3").waitFor();
  await expect.poll(() => found(page)).toBe("needle (1)");
  await expectAccessible(page, "find");

  await page.keyboard.press("Shift+Enter");
  await search.getByText("1 of 3").waitFor();
  await expect.poll(() => found(page)).toBe("NEEDLE (1)");
  await button(search, "Older match").click();
  await expect.poll(() => found(page)).toBe("needle (1)");

  await page.getByLabel("Find in thread").fill("wasp");
  await search.getByText("No matches").waitFor();
  await page.keyboard.press("Escape");
  await search.waitFor({ state: "detached" });
  expect(await page.evaluate(() => CSS.highlights.size)).toBe(0);

  await button(page, "Thread actions").click();
  await page.getByRole("menuitem", { name: "Find in thread" }).click();
  await page.getByRole("menu").waitFor({ state: "detached" });
  await page.keyboard.type("sight");
  await expect.poll(() => found(page)).toBe("sight");

  await page.keyboard.press("Escape");
  await page.keyboard.press(process.platform === "darwin" ? "Meta+K" : "Control+Shift+K");
  await page.getByRole("dialog").getByRole("combobox").fill("find in thread");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.getByLabel("Find in thread").and(page.locator(":focus")).waitFor();
  await page.keyboard.type("hay");
  await expect.poll(() => found(page)).toBe("Hay");
});

test("a reply and a thread are copied as Markdown, and the thread is saved in each format", async () => {
  const { id } = await lab.daemon.thread({ title: "Harvest" });
  await lab.daemon.turn(id, "!say Forty **jars**.");
  const page = await lab.open(`#/thread/${id}`);
  const choose = (name: string) => page.getByRole("menuitem", { name }).click();
  await button(replies(page), "Message actions").click();
  await choose("Copy as Markdown");
  await expect.poll(() => clipboard(page)).toBe("Forty **jars**.");

  await button(page, "Thread actions").click();
  await choose("Copy thread as Markdown");
  await expect.poll(() => clipboard(page)).toMatch(/Harvest[^]*!say Forty[^]*Forty \*\*jars/);

  for (const format of ["markdown", "json", "csv"] as const) {
    await button(page, "Thread actions").click();
    await choose("Export thread");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("dialog").getByRole("button", { name: format }).click(),
    ]);
    const { name, text } = await lab.daemon.call("log.export", { thread: id, format });
    expect([download.suggestedFilename(), await readFile(await download.path(), "utf8")]).toEqual([name, text]);
  }
});

test("a fork from a prompt offers it again, and one from a reply keeps the reply", async () => {
  const { id, conversations } = await lab.daemon.thread();
  for (const word of ["One.", "Two.", "Three."]) await lab.daemon.turn(id, `!say ${word}`);
  const page = await lab.open();
  for (const [name, kept, draft] of [
    ["Your prompt", ["One."], "!say Two."],
    ["Reply", ["One.", "Two."], ""],
  ] as const) {
    await page.goto(`${lab.daemon.url}/#/thread/${id}/${conversations[0]?.id}`);
    await replies(page).getByText("Three.").waitFor();
    await button(page.getByRole("article", { name }).filter({ hasText: "Two." }), "Message actions").click();
    await page.getByRole("menuitem", { name: "Fork from here" }).click();
    await expect.poll(async () => (await replies(page).allInnerTexts()).map((text) => text.trim())).toEqual(kept);
    expect(await composer(page).inputValue()).toBe(draft);
  }
});

test("a prompt shows its image and its file, and a handoff leaves a marker", async () => {
  const { id } = await lab.daemon.thread();
  const image = await lab.daemon.call("attachment.add", { name: "comb.png", data: pixel });
  const file = await lab.daemon.call("attachment.add", { name: "notes.txt", data: btoa("wax") });
  const sent = await lab.daemon.call("prompt.send", {
    thread: id,
    text: "!say Seen.",
    attachments: [image.id, file.id],
  });
  await lab.daemon.call("prompt.wait", { id: sent.id });
  await lab.daemon.call("tab.handoff", { thread: id });
  const page = await lab.open(`#/thread/${id}`, { reducedMotion: "reduce" });
  await transcript(page).getByText("notes.txt").waitFor();
  await transcript(page).getByRole("note", { name: "Handoff" }).getByText("fresh session").waitFor();
  await button(transcript(page), "comb.png").waitFor();
  await expectAccessible(page, "attachments");
  await button(transcript(page), "comb.png").click();
  const shown = page.getByRole("dialog").getByRole("img", { name: "comb.png" });
  await expect.poll(() => shown.evaluate((img: HTMLImageElement) => img.naturalWidth)).toBe(1);
});

test("a terminal program's screen is not read as Markdown", async () => {
  await writeFile(join(lab.daemon.env.OSMIA_HOME, "state", "settings.toml"), '[harness.shell]\nterminal = "sh -i"\n');
  const { id } = await lab.daemon.thread({ harness: "shell", permissions: "full" });
  await lab.daemon.turn(id, "printf '# **%s**\\n' bare");
  const page = await lab.open(`#/thread/${id}`);
  await page.getByRole("radio", { name: "Chat" }).click();
  await replies(page).getByText("# **bare**").waitFor();
});
