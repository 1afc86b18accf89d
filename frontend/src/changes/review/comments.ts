import { create } from "zustand";
import { persist } from "zustand/middleware";
import { call } from "../../api/client";
import { digest } from "../source";
import { placeOf, type DiffQuery, type FolderRef, type LineComment } from "../types";
import type { Anchor } from "./anchor";

export interface Comment extends LineComment {
  id: string;
  place: string;
  /** It is open for writing. */
  editing: boolean;
}

/** The comments that have yet to go to an agent. Each key typed is kept through a reload. */
export const useComments = create<{ all: Comment[] }>()(
  persist(() => ({ all: [] as Comment[] }), { name: "osmia.comments" }),
);

// Otherwise this window would write over what another one added.
addEventListener("storage", ({ key }) => key === "osmia.comments" && useComments.persist.rehydrate());

const change = (to: (all: Comment[]) => Comment[]) => useComments.setState(({ all }) => ({ all: to(all) }));

export const editComment = (id: string, edit: Partial<Comment>) =>
  change((all) => all.map((comment) => (comment.id === id ? { ...comment, ...edit } : comment)));

export const removeComments = (gone: Comment[]) =>
  change((all) => all.filter((comment) => !gone.some(({ id }) => id === comment.id)));

export const restoreComments = (back: Comment[]) => change((all) => [...all, ...back]);

export const isWritten = ({ text }: Comment) => text.trim() !== "";

/** The comment that should have the keyboard. Its field is drawn anew whenever its lines move. */
export const typing: { id?: string; caret?: number; asked?: boolean } = {};

export function openComment(id: string) {
  Object.assign(typing, { id, caret: undefined, asked: true });
  editComment(id, { editing: true });
}

/** Opens a new comment, in place of any that was left empty. */
export function beginComment(query: DiffQuery, path: string, anchor: Anchor = {}) {
  const { scope, commit } = query;
  const id = `${Date.now()}${Math.random()}`;
  const comment = { id, place: placeOf(query), path, scope, commit, ...anchor, text: "", editing: false };
  change((all) => [...all.filter(isWritten), comment]);
  openComment(id);
}

/** Sends comments as one prompt. They are kept until the daemon has it, and the same ones twice are one prompt. */
export async function sendComments(at: FolderRef, tab: string, written: Comment[], note: string) {
  const comments = written
    .toSorted((a, b) => a.path.localeCompare(b.path) || (a.line ?? 0) - (b.line ?? 0))
    .map(({ path, scope, commit, line, endLine, old, quote, text }) => {
      return { path, scope, commit, line, endLine, old, quote, text: text.trim() };
    });
  const key = `${written[0]?.id}-${digest(JSON.stringify([tab, note, comments]))}`;
  await call("changes.comment", { ...at, tab, key, comments, note });
  // One that was edited while the call was out has more to say.
  change((all) => all.filter((now) => !written.some(({ id, text }) => id === now.id && text === now.text)));
}
