import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { expectAccessible } from "./axe";
import { button, rig } from "./rig";
import { shows } from "./terminalPane";

const lab = rig();

async function folder(name: string, config?: object) {
  const dir = join(lab.daemon.home, name);
  await mkdir(dir, { recursive: true });
  if (config) await writeFile(join(dir, ".osmia.json"), JSON.stringify(config, null, 2));
  return dir;
}

test("a project is made as a new folder and as a clone, and a failed clone says why", async () => {
  const { home, env } = lab.daemon;
  const page = await lab.open("", { reducedMotion: "reduce" });
  const dialog = page.getByRole("dialog");
  await button(page, "Add project").click();
  await dialog.getByRole("tab", { name: "New folder" }).click();
  await dialog.getByLabel("Folder name").fill("notes");
  await button(dialog, "Create").click();
  await page.getByText("What should we do in notes?").waitFor();
  const origin = join(home, "code/notes");
  const commit = "-c user.name=Test -c user.email=test@example.com commit --allow-empty -m First";
  execFileSync("git", commit.split(" "), { cwd: origin, env });

  await button(page, "Add project").click();
  await dialog.getByRole("tab", { name: "Clone" }).click();
  await dialog.getByLabel("Repository URL").fill(join(home, "nowhere"));
  await dialog.getByLabel("Folder name").fill("copy");
  await button(dialog, "Clone").click();
  await dialog.getByRole("alert").getByText("could not be cloned").waitFor();
  await expectAccessible(page, "clone");

  const silent = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void silent.close());
  await once(silent, "listening");
  await dialog.getByLabel("Repository URL").fill(`http://127.0.0.1:${(silent.address() as AddressInfo).port}/slow.git`);
  await button(dialog, "Clone").click();
  await dialog.getByText("Connecting…").waitFor();
  await button(dialog, "Stop").click();
  await dialog.getByRole("progressbar").waitFor({ state: "detached" });

  await dialog.getByLabel("Repository URL").fill(origin);
  await button(dialog, "Clone").click();
  await page.getByText("What should we do in copy?").waitFor();
  expect(existsSync(join(home, "code/copy/.git"))).toBe(true);
});

test("project settings edit the folders and the file, and overwrite nothing unseen", async () => {
  const [api, web] = [await folder("shop/api", { futur: 1 }), await folder("shop/web")];
  const file = join(api, ".osmia.json");
  const saved = async () => JSON.parse(await readFile(file, "utf8"));
  const { id } = await lab.daemon.call("project.add", { name: "Shop", folders: [api] });
  const page = await lab.open(`#/project/${id}`, { reducedMotion: "reduce" });
  await page.getByText('line 2: "futur" is not a key').waitFor();

  await page.getByLabel("Setup script").fill("npm ci");
  await button(page, "Add an action…").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Test");
  await page.getByLabel("Command").fill("npm test");
  await button(page, "Save").click();
  const actions = [{ name: "Test", command: "npm test" }];
  await expect.poll(saved).toEqual({ futur: 1, scripts: { setup: "npm ci" }, actions });
  await button(page, "Remove action").click();
  await button(page, "Undo").click();
  await page.getByRole("group", { name: "Test" }).waitFor();

  const teardown = page.getByLabel("Teardown script");
  await teardown.fill("make clean");
  await writeFile(file, JSON.stringify({ actions, scripts: { setup: "from an editor" } }));
  await teardown.blur();
  await page.getByText("has changed meanwhile").waitFor();
  await expectAccessible(page, "project settings");
  await teardown.focus();
  await teardown.blur();
  await expect.poll(saved).toEqual({ actions, scripts: { setup: "from an editor", teardown: "make clean" } });

  await button(page, "Add a folder…").click();
  await page.getByLabel("Folder path").fill(web);
  await page.keyboard.press("Enter");
  await button(page, "Make primary").click();
  await page.getByText("Your first change makes it.").waitFor();
  await button(page.getByRole("group", { name: api }), "Take out of the project").click();
  await expect.poll(() => lab.daemon.call("project.list", {})).toContainEqual({ id, name: "Shop", folders: [web] });
  expect(existsSync(file)).toBe(true);

  await teardown.fill("left in a hurry");
  await page.evaluate(() => (location.hash = "#/inbox"));
  await expect.poll(() => readFile(join(web, ".osmia.json"), "utf8")).toContain("left in a hurry");
});

test("the picked folder decides which actions run, and where terminals open", async () => {
  const own = await folder("one/app", { actions: [{ name: "Greet", command: "echo $OSMIA_THREAD_NAME-ran" }] });
  const actions = ["First", "Second"].map((name) => ({ name, command: `echo ${name} in $PWD` }));
  const other = await folder("two/app", { actions });
  const thread = await lab.daemon.thread({ dir: own, title: "mine" });
  const page = await lab.open(`#/thread/${thread.id}`, { reducedMotion: "reduce" });
  const picker = page.getByRole("button", { name: /^Folder:/ });
  await button(page, "Run Greet").click();
  await shows(page, "mine-ran");

  await picker.click();
  await page.getByRole("menuitem", { name: "Grant a folder…" }).click();
  await page.getByLabel("Folder path").fill(other);
  await page.keyboard.press("Enter");
  await picker.click();
  await page.getByRole("menuitemradio", { name: /^two\/app/ }).click();
  await page.reload();
  await button(page, "Actions").click();
  await page.getByRole("menuitem", { name: "Run Second" }).click();
  await shows(page, `Second in ${other}`);
  await button(page, "New terminal").click();
  await page.getByRole("tab", { name: "sh · app", selected: true }).waitFor();

  await picker.click();
  await page.getByRole("menuitem", { name: "Revoke two/app" }).click();
  await button(page, "Run Greet").waitFor();
});
