import type { PullEvent, PullThread } from "./types";

/** An event with the threads that it began, or a thread that no review in the timeline holds. */
export interface Entry {
  key: string;
  time: string;
  event?: PullEvent;
  threads: PullThread[];
}

/** GitHub wraps each reply in a review with no words, and those are left out. */
export function entriesOf(timeline: PullEvent[], threads: PullThread[]): Entry[] {
  const byReview = new Map<number | undefined, PullThread[]>();
  for (const { review } of timeline) if (review) byReview.set(review.id.number, []);
  const loose = threads.filter((thread) => !byReview.get(thread.review)?.push(thread));
  const entries = timeline.flatMap((event, at): Entry[] => {
    const { review, comment = review, time } = event;
    const held = byReview.get(review?.id.number) ?? [];
    const key = comment ? `${comment.id.kind}.${comment.id.number}` : String(at);
    if (review?.verdict !== "comment" || review.body) return [{ key, time, event, threads: held }];
    return held.length > 0 ? [{ key, time, threads: held }] : [];
  });
  // The timeline keeps its own order, since a commit bears the time when it was written.
  for (const thread of loose) {
    const time = thread.comments[0]?.time ?? "";
    const after = entries.findLastIndex((entry) => Date.parse(entry.time) <= Date.parse(time));
    entries.splice(after + 1, 0, { key: `thread.${thread.id}`, time, threads: [thread] });
  }
  return entries;
}
