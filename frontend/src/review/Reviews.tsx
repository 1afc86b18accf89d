import { useState } from "react";
import { useCall } from "../api/queries";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { Summary } from "./ReviewCard";

/** The agents' reviews of a pull request: the latest, and the others on request. */
export function Reviews({ pull }: { pull: string }) {
  const reviews = useCall("review.list", { pull }).data ?? [];
  const [all, setAll] = useState(false);
  if (reviews.length === 0) return null;
  return (
    <section aria-label="Agent reviews" className="flex flex-col gap-2">
      {reviews.slice(0, all ? undefined : 1).map((review) => (
        <Summary key={review.id} review={review} dated />
      ))}
      {reviews.length > 1 && (
        <Button look="quiet" aria-expanded={all} className="self-start" onClick={() => setAll(!all)}>
          {count(reviews.length - 1, "earlier review")}
        </Button>
      )}
    </section>
  );
}
