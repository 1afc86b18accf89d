import { call, type Input } from "../api/client";
import { digest } from "../changes/source";
import type { Draft } from "../composer/draft";
import type { Options } from "../composer/offer";
import { startContest, type Setup } from "../contest/contest";
import { navigate, threadHref } from "../state/route";
import { expectThread } from "../state/sync";

/** Where a draft goes and who works on it. */
export type Start = Options &
  Pick<Input<"thread.create">, "project" | "section" | "worktree" | "base" | "harness" | "permissions">;

/** Starts a thread with the draft as its first prompt, and opens it. A retry with the same choices is the same thread. */
export async function startThread({ id, key, text, files }: Draft, { fast, ...start }: Start, choices: unknown) {
  const thread = await call("thread.create", {
    ...start,
    about: [...text.slice(0, 400)].slice(0, 200).join(""),
    key: `${id}:${digest(JSON.stringify(choices))}`,
  });
  // An earlier attempt made it, before the section was changed.
  if (thread.section !== start.section) await call("thread.move", { thread: thread.id, section: start.section });
  if (fast) await call("tab.edit", { thread: thread.id, fast });
  await call("prompt.send", { thread: thread.id, text, attachments: files.map(({ id }) => id), key });
  expectThread(thread);
  navigate(threadHref(thread.id));
}

/** The draft's own harness is the first entrant, and every entrant gets its permissions and plan mode. */
export function startBestOf({ key, text, files }: Draft, start: Start, others: Setup[]) {
  const { project, base, section, harness, model, effort, plan, permissions } = start;
  const entrants = [{ harness, model, effort }, ...others].map((entrant) => ({ ...entrant, plan, permissions }));
  return startContest({ project, base, section, text, attachments: files.map(({ id }) => id), key, entrants });
}
