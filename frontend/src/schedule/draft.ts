import { CalendarPlus } from "lucide-react";
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { Thread } from "../api/types";
import { draftFor, newKey } from "../composer/draft";
import { navigate, scheduleHref } from "../state/route";
import { conversationOf } from "../tabs/selected";
import { titleOf } from "../thread/state";
import type { Action } from "../ui/Menu";
import { offerUndo } from "../ui/toast";
import type { Form } from "./form";

/** The fields that the owner has touched. Its key lasts until the next change, so that a retry is one schedule. */
export type Draft = Partial<Form> & { key?: string };

/** In place of an id, for the schedule that has yet to be saved. */
export const unsaved = "new";

const shelf = {
  getItem: (slot: string) => localStorage.getItem(slot),
  removeItem: (slot: string) => localStorage.removeItem(slot),
  setItem(slot: string, value: string) {
    try {
      localStorage.setItem(slot, value);
    } catch {
      // A paste too large for the browser's storage stays in memory, where it can still be edited.
    }
  },
};

/** What has been typed in the editor and not saved, by schedule. It survives a reload. */
export const useDrafts = create<Record<string, Draft | undefined>>()(
  persist(() => ({}), { name: "osmia.schedules", storage: createJSONStorage(() => shelf) }),
);

export function changeDraft(id: string, change: Partial<Form>) {
  useDrafts.setState((drafts) => ({ [id]: { ...drafts[id], ...change, key: newKey() } }));
}

export const clearDraft = (id: string) => useDrafts.setState({ [id]: undefined });

export const editorHref = (id: string) => (id === unsaved ? scheduleHref(id) : `${scheduleHref(id)}/edit`);

/** Clears a draft, with a way back if there was writing in it. */
export function discardDraft(id: string) {
  const draft = useDrafts.getState()[id];
  clearDraft(id);
  if (!draft?.prompt && !draft?.when) return;
  offerUndo("Discarded the draft", async () => {
    useDrafts.setState({ [id]: draft });
    navigate(editorHref(id));
  });
}

/** Opens the editor on a new schedule: on the half-written one, unless it is given another to begin from. */
export function newSchedule(from?: Partial<Form>) {
  if (from) {
    discardDraft(unsaved);
    changeDraft(unsaved, from);
  }
  navigate(editorHref(unsaved));
}

/** What is typed in the tab's composer becomes the prompt, unless a schedule is half written. */
function scheduleIn(thread: Thread) {
  const tab = conversationOf(thread).id;
  const prompt = useDrafts.getState()[unsaved]?.prompt || draftFor(tab).store.getState().text;
  changeDraft(unsaved, { prompt, where: "tab", tab: { thread: thread.id, tab, label: titleOf(thread) } });
  newSchedule();
}

export const scheduleAction = (thread?: Thread): Action => ({
  label: "Schedule a prompt…",
  icon: CalendarPlus,
  run: () => (thread ? scheduleIn(thread) : newSchedule()),
});
