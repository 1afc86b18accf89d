import { TriangleAlert } from "lucide-react";
import { useAction } from "../api/queries";
import type { InboxItem } from "../api/types";
import { Button } from "../ui/Button";
import { sentence } from "../ui/format";

export function FailureCard({ failure: { id, summary, prompt } }: { failure: InboxItem }) {
  const answer = useAction("inbox.answer");
  const resume = useAction("prompt.resume");
  return (
    <div role="group" aria-label="Failure" className="card p-3.5">
      <p className="flex gap-2 wrap-anywhere whitespace-pre-wrap">
        <TriangleAlert className="mt-0.5 text-danger" />
        {sentence(summary)}
      </p>
      <div className="mt-3 flex gap-2">
        {prompt && (
          <Button disabled={resume.isPending} onClick={() => resume.mutate({ id: prompt })}>
            Try again
          </Button>
        )}
        <Button look="quiet" onClick={() => answer.mutate({ id, answer: "dismiss" })}>
          Dismiss
        </Button>
      </div>
    </div>
  );
}
