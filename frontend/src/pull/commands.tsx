import { Eye, GitPullRequest, Link, Unlink } from "lucide-react";
import { call } from "../api/client";
import type { Place, Thread } from "../api/types";
import { showPull } from "../changes/view";
import { navigate, pullHref, threadHref } from "../state/route";
import { titleOf } from "../thread/state";
import type { Action } from "../ui/Menu";
import { Ask, showModal } from "../ui/Modal";
import { offerUndo } from "../ui/toast";
import { lookOf, standingOf } from "./Mark";
import { isNumber, namesPull, partIn } from "./reference";
import { nameOf, type LinkedPull } from "./types";
import { showList } from "./view";

/** Opens a pull request by anything that names it. */
export async function openPull(text: string, place: Place = {}) {
  const pull = text.trim();
  const known = namesPull(pull) ? pull : (await call("pull.get", { pull, ...place, cached: true })).url;
  navigate(pullHref(known, partIn(pull)));
}

export function openBeside(thread: string, url: string) {
  showPull(thread, url);
  if (!location.hash.startsWith(threadHref(thread))) navigate(threadHref(thread));
}

const link = (thread: Thread, pull: string) => call("pull.link", { thread: thread.id, pull });

function askFor(title: string, confirm: string, submit: (pull: string) => Promise<unknown>) {
  const field = { label: "Pull request", placeholder: "An address, owner/repo#12 or a number", maxLength: 2000 };
  showModal(<Ask {...{ title, confirm, field, submit }} />);
}

export const linkAction = (thread: Thread): Action => ({
  label: "Link a pull request…",
  icon: Link,
  run: () => askFor(`Link a pull request to “${titleOf(thread)}”`, "Link", (pull) => link(thread, pull)),
});

/** For a thread's menu: its pull requests, and a way to link another. */
export function linkActions(thread: Thread): Action[] {
  const shows = (thread.pulls ?? []).map((pull) => ({
    label: `Show pull request #${pull.id.number}`,
    detail: `${pull.title} · ${standingOf(pull)}`,
    icon: lookOf(pull).icon,
    run: () => (thread.archived ? navigate(pullHref(pull.url)) : openBeside(thread.id, pull.url)),
  }));
  return thread.archived ? shows : [...shows, linkAction(thread)];
}

export const unlinkAction = (thread: Thread, { id, url }: LinkedPull): Action => ({
  label: `Unlink ${nameOf(id)}`,
  icon: Unlink,
  async run() {
    await call("pull.unlink", { thread: thread.id, pull: url });
    offerUndo(`Unlinked ${nameOf(id)}`, () => link(thread, url));
  },
});

/** What can be done with the pull request that shows, whose script the palette does not load. */
export const onScreen: { actions: Action[] } = { actions: [] };

/** The palette's commands, with those for the open thread's pull requests. */
export function pullCommands(thread: Thread | undefined): Action[] {
  return [
    { label: "Pull requests", icon: GitPullRequest, run: () => navigate("#/pulls") },
    ...onScreen.actions.map((action) => ({ ...action, label: `Pull request: ${action.label}` })),
    { label: "My pull requests", icon: GitPullRequest, run: () => showList("mine") },
    { label: "Pull requests to review", icon: Eye, run: () => showList("requested") },
    {
      label: "Open a pull request by address…",
      icon: GitPullRequest,
      run: () => askFor("Open a pull request", "Open", (pull) => openPull(pull, { thread: thread?.id })),
    },
    ...(thread?.pulls?.map((pull) => unlinkAction(thread, pull)) ?? []),
  ];
}

/** What can be done with a pull request that was typed or pasted into the palette. */
export function pastedCommands(text: string, thread: Thread | undefined): Action[] {
  const pull = text.trim();
  if (!namesPull(pull) && !(isNumber(pull) && thread?.branch)) return [];
  const open = {
    label: `Open pull request ${pull}`,
    icon: GitPullRequest,
    run: () => openPull(pull, { thread: thread?.id }),
  };
  if (!thread || thread.archived) return [open];
  return [open, { label: `Link this thread to ${pull}`, icon: Link, run: () => link(thread, pull) }];
}
