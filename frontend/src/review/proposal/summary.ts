import { create } from "zustand";
import { persist } from "zustand/middleware";
import { change } from "../useReview";

/** Summaries that are typed and not yet with the daemon, by review. */
export const useSummaries = create<Record<string, string | undefined>>()(
  persist(() => ({}), { name: "osmia.summaries" }),
);

const saving = new Map<string, Promise<number>>();

/** Hands over what is typed. It gives the revision that this made, or nothing if there was nothing to hand over. */
export function saveSummary(id: string): Promise<number> | undefined {
  const summary = useSummaries.getState()[id];
  if (summary === undefined) return undefined;
  // Pressing Submit leaves the field, so the two ask for the same text at once.
  const key = `${id} ${summary}`;
  const saved =
    saving.get(key) ??
    change("review.edit", { id, summary })
      .then(({ revision }) => {
        if (useSummaries.getState()[id] === summary) useSummaries.setState({ [id]: undefined });
        return revision;
      })
      .finally(() => saving.delete(key));
  saving.set(key, saved);
  return saved;
}
