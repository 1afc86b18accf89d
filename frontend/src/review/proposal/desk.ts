import { createContext } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { offerUndo } from "../../ui/toast";
import type { Claim, DiffPlace, Finding, Review } from "../types";
import { change } from "../useReview";

/** The review whose proposal is on screen. */
export const Proposed = createContext<Review>(undefined as never);

/** A comment that is open for writing. Number 0 is a new one, whose lines are those of head. */
export interface Draft extends Claim {
  number: number;
  head?: string;
}

/** Open comments, by review. Each key typed is kept through a reload. */
const useShelf = create<Record<string, Draft[] | undefined>>()(persist(() => ({}), { name: "osmia.findings" }));

// Otherwise this window would write over what another one added.
addEventListener("storage", ({ key }) => key === "osmia.findings" && useShelf.persist.rehydrate());

const none: Draft[] = [];

export const useDrafts = ({ id, state }: Review) => useShelf((shelf) => (state === "ready" && shelf[id]) || none);

const others = (id: string, number: number) => (useShelf.getState()[id] ?? []).filter((one) => one.number !== number);

export const keepDraft = (id: string, draft: Draft) =>
  useShelf.setState({ [id]: [...others(id, draft.number), draft] });

export function closeDraft(id: string, number: number) {
  const left = others(id, number);
  useShelf.setState({ [id]: left.length > 0 ? left : undefined });
}

interface Desk {
  /** The comment that should come into sight and take the keyboard. Its card clears this. */
  sought?: number;
  /** The finding that the next pick of lines moves. */
  placing?: number;
}

export const useDesk = create<Desk>(() => ({}));

export function editFinding(id: string, finding: Finding) {
  keepDraft(id, finding);
  useDesk.setState({ sought: finding.number });
}

/** Picked lines take the finding that is being moved, or else the new comment, with whatever is typed in it. */
export async function pick({ id, head }: Review, place: DiffPlace) {
  const { placing } = useDesk.getState();
  if (placing) {
    await change("review.edit", { id, finding: { number: placing, place } });
  } else {
    const begun = useShelf.getState()[id]?.find(({ number }) => number === 0);
    keepDraft(id, { number: 0, priority: "P2", title: "", body: "", evidence: "", ...begun, ...place, head });
  }
  useDesk.setState({ sought: placing ?? 0, placing: undefined });
}

export const keep = (id: string, number: number, keep: boolean) =>
  change("review.edit", { id, finding: { number, keep } });

export async function drop(id: string, number: number) {
  await keep(id, number, false);
  offerUndo("Dropped the comment", () => keep(id, number, true));
}

/** A comment whose lines are gone shows beside the diff. */
export const isAdrift = (comment: Finding | Draft, { head }: Review) =>
  comment.number === 0 ? (comment as Draft).head !== head : Boolean((comment as Finding).outdated);
