import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { expectAccessible } from "./axe";
import { button, composer, rig, transcript } from "./rig";

const lab = rig();

test("axe finds nothing serious on any screen in either theme", async () => {
  const page = await lab.open("", { reducedMotion: "reduce", viewport: { width: 1200, height: 1400 } });
  const visit = async (route: string, sign: string) => {
    await page.goto(`${lab.daemon.url}/${route}`);
    await page.getByText(sign).first().waitFor();
  };
  await visit("#/new", "Scripted");
  await expectAccessible(page, "first run");

  const { id } = await lab.daemon.thread({ dir: lab.daemon.home, title: "Everything" });
  await lab.daemon.turn(
    id,
    "!write a.txt one\\ntwo\n!write a.txt one\\nthree\n!callback in 1 hour | check\n!fail No luck",
  );
  await lab.daemon.turn((await lab.daemon.thread()).id, "!fail No luck");
  const markdown =
    "# Title\\n\\n[link](mailto:a@example.com) `code`\\n\\n- [x] done\\n\\n|a|\\n|-|\\n|b|\\n\\n```js\\nlet a = f('b', 1) // c\\n```";
  await lab.daemon.call("prompt.send", { thread: id, text: `!think Hm.\n!say ${markdown}\n!run touch b` });
  await lab.daemon.call("prompt.send", { thread: id, text: "!say Next." });
  await lab.daemon.call("rule.add", { effect: "deny", tool: "shell", pattern: "rm *" });
  await visit(`#/thread/${id}`, "Allow once");
  await transcript(page).getByRole("button", { name: "a.txt" }).last().click();
  await page.locator(".hljs-keyword").waitFor();
  await expectAccessible(page, "thread");

  for (const [route, sign] of Object.entries({
    "#/inbox": "Try again",
    "#/scheduled": "Next and last run",
    "#/settings": "Scripted",
    "#/settings/rules": "rm *",
    "#/settings/history": "Allowed by",
    "#/new": "What should we do",
  })) {
    await visit(route, sign);
    await expectAccessible(page, route);
  }
  await button(page, "Search").click();
  await page.getByText("Recent threads").waitFor();
  await expectAccessible(page, "palette");

  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await page.getByText("Sign in to Osmia").waitFor();
  await expectAccessible(page, "signed out");
});

test("the first screen needs under 400 KB of compressed script", async () => {
  const page = await lab.open(`#/thread/${(await lab.daemon.thread()).id}`);
  await composer(page).waitFor();
  const loaded = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  let bytes = 0;
  for (const url of loaded.filter((name) => name.endsWith(".js"))) {
    bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
  }
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(400_000);
});
