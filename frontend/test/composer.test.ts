import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { expectAccessible } from "./axe";
import { button, composer, replies, rig, send } from "./rig";
import { choose, tabOf } from "./tabs";

const lab = rig();

const png = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

const draftOf = (page: Page) => expect.poll(() => composer(page).inputValue());

test("queued prompts are edited, moved by key and by drag, and removed", async () => {
  const { id } = await lab.daemon.thread();
  const page = await lab.open(`#/thread/${id}`, { reducedMotion: "reduce" });
  for (const text of ["!hang", "!say one", "!say two", "!say three", "!say four"]) await send(page, text);
  const rows = page.getByRole("list", { name: "Queued prompts" }).getByRole("listitem");
  const order = () =>
    expect.poll(async () => (await rows.allInnerTexts()).map((text) => text.split(/\s/)[1]).join(" "));
  await order().toBe("one two three four");
  expect(await button(page, "Steer").count()).toBe(0);

  await button(rows.nth(0), "Move queued prompt").press("ArrowDown");
  await order().toBe("two one three four");
  await page.keyboard.press("ArrowDown");
  await order().toBe("two three one four");
  await button(rows.nth(3), "Move queued prompt").dragTo(rows.nth(0));
  await order().toBe("four two three one");
  await button(rows.nth(2), "Cancel queued prompt").click();
  await order().toBe("four two one");

  const editor = page.getByRole("textbox", { name: "Queued text" });
  await button(rows.nth(1), "Edit queued prompt").click();
  await editor.fill("!say second");
  await expectAccessible(page, "queue");
  await editor.press("Enter");
  await order().toBe("four second one");

  // An edit outlives its prompt's place in the queue.
  await button(rows.nth(2), "Edit queued prompt").click();
  await editor.fill("!say late");
  await button(page, "Stop").click();
  await button(page, "Send as new").click();
  await expect.poll(() => replies(page).allInnerTexts()).toEqual(["four", "second", "one", "late"]);
});

test("a new thread starts with the chosen options, which its composer then changes", async () => {
  const project = await lab.daemon.call("project.add", { folders: [lab.daemon.home] });
  const page = await lab.open("#/new");
  await choose(page, "Model", "Scripted small");
  await choose(page, "Effort", "High");
  await choose(page, "Permissions", "Ask first");
  await button(page, "Plan").click();
  expect(await button(page, "Fast").count()).toBe(0);
  await composer(page).fill("!say hi");
  await composer(page).press("Enter");
  await replies(page).waitFor();
  const threads = await lab.daemon.call("thread.list", {});
  const tab = () => tabOf(lab.daemon, threads.find((thread) => thread.project === project.id)?.id ?? "");
  expect(await tab()).toMatchObject({ model: "scripted-small", effort: "high", plan: true, permissions: "ask" });

  await choose(page, "Effort", "Low");
  await button(page, "Plan").click();
  await expect.poll(async () => [(await tab()).effort, (await tab()).plan]).toEqual(["low", undefined]);
  await send(page, "/effort high");
  await button(page, "Effort: High").waitFor();

  // The choices last, but for plan mode, until the settings say otherwise.
  await page.goto(`${lab.daemon.url}/#/new`);
  await button(page, "Permissions: Ask first").waitFor();
  await page.getByRole("button", { name: "Plan", pressed: false }).waitFor();
  await lab.daemon.call("settings.edit", { permissions: "full" });
  await page.reload();
  await button(page, "Permissions: Full access").waitFor();
  await button(page, "Model: Scripted small").waitFor();
});

test("@ completes files, / completes commands, and Up recalls prompts", async () => {
  const dir = join(lab.daemon.home, "site");
  await mkdir(join(dir, "src"), { recursive: true });
  for (const name of ["src/router.ts", "src/routes list.md"]) await writeFile(join(dir, name), "");
  const { id } = await lab.daemon.thread({ dir });
  const page = await lab.open(`#/thread/${id}`, { reducedMotion: "reduce" });
  await composer(page).pressSequentially("see @router");
  await page.getByRole("option", { name: "router.ts", selected: true }).waitFor();
  await expectAccessible(page, "completion");
  await page.keyboard.press("Enter");
  await page.keyboard.type("and @list");
  await page.getByRole("option", { name: "routes list.md" }).click();
  await draftOf(page).toBe('see @src/router.ts and @"src/routes list.md" ');
  await page.keyboard.type("@zzz");
  await page.getByText("No file matches.").waitFor();

  await composer(page).fill("/tou");
  await page.getByRole("option", { name: "/tour" }).waitFor();
  await page.keyboard.press("Tab");
  await draftOf(page).toBe("/tour ");
  await composer(page).fill("/");
  await page.getByRole("option", { name: "/handoff" }).waitFor();
  expect(await page.getByRole("option", { name: "/goal" }).count()).toBe(0);
  await page.keyboard.press("Escape");
  await page.getByRole("listbox").waitFor({ state: "detached" });

  await send(page, "!say older");
  await send(page, "/plan");
  for (const [key, text] of [
    ["ArrowUp", "/plan"],
    ["ArrowUp", "!say older"],
    ["ArrowDown", "/plan"],
    ["ArrowDown", ""],
  ] as const) {
    await page.keyboard.press(key);
    await draftOf(page).toBe(text);
  }
});

test("picked, pasted and dropped files stay in the draft, and refusals leave it whole", async () => {
  const { id } = await lab.daemon.thread();
  const page = await lab.open(`#/thread/${id}`, { reducedMotion: "reduce" });
  const chips = page.locator("form").getByRole("listitem");
  await composer(page).fill("!say seen");
  const choosing = page.waitForEvent("filechooser");
  await button(page, "Attach files").click();
  await (
    await choosing
  ).setFiles([
    { name: "huge.png", mimeType: "image/png", buffer: Buffer.concat([png, Buffer.alloc(4e6)]) },
    { name: "shot.png", mimeType: "image/png", buffer: png },
  ]);
  await page.getByRole("alert").getByText("shrink or crop it").waitFor();
  await button(page, "Remove shot.png").waitFor();
  await expectAccessible(page, "attachments");

  const give = (how: "paste" | "drop", name: string, bytes: number) =>
    composer(page).evaluate(
      (field, { how, name, bytes }) => {
        const data = new DataTransfer();
        data.items.add(new File(["a".repeat(bytes)], name));
        const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        field.dispatchEvent(how === "paste" ? new ClipboardEvent(how, init) : new DragEvent(how, init));
      },
      { how, name, bytes },
    );
  await give("paste", "pasted.txt", 5);
  await give("drop", "empty.txt", 0);
  await button(page, "Remove empty.txt").click();
  await give("drop", "dump.bin", 21 << 20);
  await page.getByRole("alert").getByText("over the limit of 20 MiB").waitFor();
  await button(page, "Remove pasted.txt").waitFor();

  await page.reload();
  const preview = page.getByRole("img", { name: "Preview of shot.png" });
  await expect.poll(() => preview.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(1);
  await draftOf(page).toBe("!say seen");
  await composer(page).press("Enter");
  await replies(page).waitFor();
  expect(await chips.count()).toBe(0);
  const { items } = await lab.daemon.call("log.read", { thread: id });
  expect(items[0]?.attachments?.map(({ name }) => name)).toEqual(["shot.png", "pasted.txt"]);
});

test("the to-do list and the context meter follow the agent, and a handoff's brief is editable", async () => {
  const { id } = await lab.daemon.thread();
  await lab.daemon.turn(id, "!todo Read | Write | Test\n!fill 78\n!say The password is swordfish.");
  const page = await lab.open(`#/thread/${id}`, { reducedMotion: "reduce" });
  await button(page, "1 of 3 done Write").click();
  await page.getByRole("listitem").filter({ hasText: "Test" }).getByRole("img", { name: "To do" }).waitFor();
  await button(page, "Context: 78% full").click();
  await page.getByRole("menuitem", { name: "Compact" }).click();
  await page
    .getByRole("button", { name: /^Context: \d\d?% full/ })
    .filter({ hasNotText: "78" })
    .click();
  await expect.poll(async () => (await tabOf(lab.daemon, id)).state).toBe("idle");
  await page.getByRole("menuitem", { name: "Hand off…" }).click();

  const brief = page.getByRole("textbox", { name: "Brief" });
  await expect.poll(() => brief.inputValue()).toContain("swordfish");
  await expectAccessible(page, "handoff");
  await brief.fill("First draft");
  await button(page, "Hand off").click();
  await button(page, "Edit brief…").click();
  await expect.poll(() => brief.inputValue()).toBe("First draft");
  await brief.fill("Second draft");
  await button(page, "Save").click();
  await brief.waitFor({ state: "detached" });
  expect(await lab.daemon.call("tab.brief", { thread: id })).toEqual({ text: "Second draft" });
  await expectAccessible(page, "brief");
  await send(page, "!say on");
  await button(page, "Edit brief…").waitFor({ state: "detached" });
});

test("the composer follows what its harness declares", async () => {
  const { id } = await lab.daemon.thread();
  const page = await lab.open();
  const kinds = await lab.daemon.call("harness.kinds", {});
  const declared = kinds.map((kind) => ({ ...kind, can: { ...kind.can, steer: true, images: false, plan: false } }));
  await page.route("**/api/harness.kinds", (route) => route.fulfill({ json: declared }));
  await page.goto(`${lab.daemon.url}/#/thread/${id}`);
  await page.reload();
  await send(page, "!hang");
  await send(page, "queued");
  await button(page, "Steer").waitFor();
  expect(await button(page, "Plan").count()).toBe(0);

  // The daemon knows better, so its refusal shows that it was asked to steer.
  await composer(page).fill("steered");
  await composer(page).press("ControlOrMeta+Enter");
  await page.getByRole("alert").getByText("cannot be steered").waitFor();
  await page.locator("input[type=file]").setInputFiles({ name: "shot.png", mimeType: "image/png", buffer: png });
  await page.getByRole("alert").getByText("does not take images").waitFor();
  expect(await button(page, "Send").isDisabled()).toBe(true);
  await draftOf(page).toBe("steered");
});
