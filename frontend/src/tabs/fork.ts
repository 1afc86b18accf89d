import { call } from "../api/client";
import type { Attachment, Target } from "../api/types";
import { draftFor } from "../composer/draft";
import { navigate, threadHref } from "../state/route";
import { expectTab, expectThread } from "../state/sync";

interface Options {
  /** A prompt's id. Without one, everything is copied. */
  before?: string;
  /** That prompt's attachments. */
  attachments?: Attachment[];
  /** Leaves the draft empty. */
  blank?: boolean;
  newThread?: boolean;
}

/** Copies a conversation as it was before a prompt, and opens the copy with that prompt as its draft. */
export async function forkFrom(target: Target, { before, attachments, blank, newThread }: Options = {}) {
  const { thread, conversation, text } = await call("tab.fork", { ...target, before, newThread });
  draftFor(conversation).edit(blank ? "" : (text ?? ""));
  draftFor(conversation).setFiles(attachments ?? []);
  expectThread(thread);
  for (const tab of thread.conversations) if (tab.id === conversation) expectTab(thread.id, tab);
  navigate(threadHref(thread.id, conversation));
}
