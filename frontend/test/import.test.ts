import { mkdir, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectAccessible } from "./axe";
import { button, replies, rig, sidebar } from "./rig";

const lab = rig();

/** Saves a Claude Code session of one turn, last written so many days ago. */
async function save(id: string, prompt: string, cwd: string, days: number) {
  const folder = join(lab.daemon.home, ".claude", "projects", "shop");
  const path = join(folder, `${id}.jsonl`);
  const time = new Date(Date.now() - days * 86_400_000);
  const entries = [
    { type: "user", uuid: "1", cwd, timestamp: time, message: { content: prompt } },
    { type: "assistant", uuid: "2", parentUuid: "1", message: { content: [{ type: "text", text: `Did ${id}.` }] } },
  ];
  await mkdir(folder, { recursive: true });
  await writeFile(path, entries.map((entry) => JSON.stringify(entry) + "\n").join(""));
  await utimes(path, time, time);
}

test("sessions are found, filtered, picked by range and imported, and open with their history", async () => {
  const page = await lab.open("#/import");
  await page.getByText("No saved sessions").waitFor();
  const shop = join(lab.daemon.home, "shop");
  await mkdir(shop);
  await save("a", "Fix the cart's total", shop, 1);
  await save("b", "Make <b>checkout</b> faster", shop, 2);
  await save("c", "Translate the receipt", shop, 3);
  await save("d", "Tidy the old blog", "/no/such/blog", 4);
  await button(page, "Look again").last().click();
  const rows = page.getByRole("list", { name: "Sessions" }).getByRole("listitem");
  await rows.getByText("Folder gone").waitFor();

  await page.getByRole("searchbox", { name: "Filter sessions" }).fill("blog");
  await expect.poll(() => rows.count()).toBe(1);
  await page.getByRole("checkbox", { name: "Select 1 new session" }).press("Space");
  await page.getByRole("searchbox", { name: "Filter sessions" }).fill("");
  await page.getByRole("checkbox", { name: "Tidy the old blog" }).uncheck();
  await page.getByRole("checkbox", { name: "Fix the cart's total" }).click();
  await page.getByRole("checkbox", { name: "Translate the receipt" }).click({ modifiers: ["Shift"] });
  await expectAccessible(page, "import");
  await button(page, "Import 3 sessions").click();
  await expect.poll(() => rows.getByRole("link").count(), { timeout: 20_000 }).toBe(3);
  await page.getByRole("progressbar").waitFor({ state: "detached" });
  await sidebar(page).getByText("Make <b>checkout</b> faster").waitFor();

  await save("a", "Fix the cart's total", shop, 0);
  await button(page, "Look again").click();
  await rows.getByText("Changed").waitFor();
  await page.getByRole("checkbox", { name: "Select 1 new session" }).waitFor();
  await expectAccessible(page, "imported");
  await page.getByRole("link", { name: "Open Translate the receipt" }).click();
  await replies(page).getByText("Did c.").waitFor();
});
