import { useMutation } from "@tanstack/react-query";
import { call, type Input } from "../api/client";
import { queries } from "../api/queries";
import { report } from "../ui/toast";
import type { Review } from "./types";

type Change = "review.retry" | "review.continue" | "review.cancel" | "review.edit" | "review.refresh" | "review.submit";

let writing: Promise<unknown> = Promise.resolve();

/** Changes a review, after the changes asked for before, and shows the result without waiting for its event. */
export function change<O extends Change>(op: O, input: Input<O>): Promise<Review> {
  const written = writing.then(async () => {
    const review = (await call(op, input)) as Review;
    const queryKey = ["review.get", { id: review.id }];
    // A read that began earlier would bring the old state back, and one that ended first may know a later one.
    await queries.cancelQueries({ queryKey });
    queries.setQueryData(queryKey, review);
    void queries.invalidateQueries({ queryKey });
    return review;
  });
  // Asking GitHub for the head may be slow, and no edit should wait for it.
  if (op !== "review.refresh") writing = written.catch(() => undefined);
  return written;
}

/** A change behind a control. A failure shows as a toast. */
export const useChange = <O extends Change>(op: O) =>
  useMutation({ mutationFn: (input: Input<O>) => change(op, input), onError: report });
