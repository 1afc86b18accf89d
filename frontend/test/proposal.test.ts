import { expect, test } from "vitest";
import { expectAccessible } from "./axe";
import { button, rig, send, transcript } from "./rig";

const lab = rig();
const use = (tool: string, input: object) => `!tool ${tool} ${JSON.stringify(input)}`;
const schedules = async (thread: string) => (await lab.daemon.call("schedule.list", { thread })).schedules;

test("a proposal says what would happen, and happens once it is confirmed", async () => {
  const { id } = await lab.daemon.thread({ title: "Issues" });
  const page = await lab.open(`#/thread/${id}`, { reducedMotion: "reduce" });
  const card = page.getByRole("group", { name: "Proposal" });
  const prompt = "Triage the <b>new</b> issues.";
  await send(page, use("propose_schedule", { action: "create", when: "every weekday at 9", prompt }));
  await card.getByText(prompt, { exact: true }).waitFor();
  expect(await card.innerText()).toMatch(/Add this schedule\?[^]*weekday[^]*Next run/);
  expect(await schedules(id)).toEqual([]);
  await expectAccessible(page, "proposal");
  await button(card, "Confirm").click();
  await transcript(page).getByText("Confirmed: Add a schedule").waitFor();
  const [made] = await schedules(id);
  expect(made?.prompt).toBe(prompt);

  const inbox = await lab.open("#/inbox");
  await send(page, use("propose_schedule", { action: "edit", id: made?.id, when: "every day at 8" }));
  expect(await inbox.getByRole("deletion").innerText()).toContain("weekday");
  await button(inbox, "Say why not…").click();
  await inbox.keyboard.type("Weekends are free");
  await inbox.keyboard.press("Enter");
  await page.getByRole("article", { name: "Your prompt" }).getByText("Weekends are free").waitFor();

  await send(page, use("propose_schedule", { action: "delete", id: made?.id }));
  await card.getByText("Delete this schedule?").waitFor();
  await lab.daemon.call("schedule.edit", { id: made?.id ?? "", prompt: "Something else" });
  await card.getByText("The schedule has changed since this was proposed.").waitFor();
  expect(await button(card, "Confirm").count()).toBe(0);
  await expectAccessible(page, "stale proposal");
  await button(card, "Dismiss").click();
  await transcript(page).getByText("Out of date: Delete a schedule").waitFor();
  expect(await schedules(id)).toHaveLength(1);
});

test("a message names the agent that sent it, and a notice waits in the inbox", async () => {
  const lead = await lab.daemon.thread({ title: "Lead" });
  const helper = await lab.daemon.thread({ title: "Helper" });
  const page = await lab.open(`#/thread/${helper.id}`, { reducedMotion: "reduce" });
  const text = `${use("message_thread", { thread: helper.id, text: "Check the docs" })}\n${use("notify_owner", { text: "CI is red" })}`;
  await lab.daemon.call("prompt.send", { thread: lead.id, text });
  await transcript(page).getByRole("link", { name: "Lead" }).click();
  const notice = page.getByRole("group", { name: "Message from an agent" });
  await notice.getByText("CI is red").waitFor();
  await expectAccessible(page, "notice");
  await button(notice, "Dismiss").click();
  await notice.waitFor({ state: "detached" });
  expect(await lab.daemon.call("inbox.list", {})).toEqual([]);
});
