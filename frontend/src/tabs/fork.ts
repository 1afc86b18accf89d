import { call } from "../api/client";
import type { Attachment, Target } from "../api/types";
import { draftFor } from "../composer/draft";
import { navigate, threadHref } from "../state/route";
import { expectTab, expectThread } from "../state/sync";
import { toasts } from "../ui/toast";

interface Options {
  /** A prompt's id. Without one, everything is copied. */
  before?: string;
  /** That prompt's attachments. */
  attachments?: Attachment[];
  /** Leaves the draft empty. */
  blank?: boolean;
  newThread?: boolean;
  /** A new thread, in a worktree that starts with the same files. */
  worktree?: boolean;
}

/** Copies a conversation as it was before a prompt, and opens the copy with that prompt as its draft. */
export async function forkFrom(target: Target, { before, attachments, blank, newThread, worktree }: Options = {}) {
  // A large repository takes seconds to check out.
  const busy = worktree && toasts.add({ title: "Making a worktree…", timeout: 0 });
  const { thread, conversation, text } = await call("tab.fork", { ...target, before, newThread, worktree }).finally(
    () => busy && toasts.close(busy),
  );
  draftFor(conversation).edit(blank ? "" : (text ?? ""));
  draftFor(conversation).setFiles(attachments ?? []);
  expectThread(thread);
  for (const tab of thread.conversations) if (tab.id === conversation) expectTab(thread.id, tab);
  navigate(threadHref(thread.id, conversation));
}
