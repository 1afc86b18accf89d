import { BellRing } from "lucide-react";
import { useAction } from "../api/queries";
import type { InboxItem } from "../api/types";
import { onFirstClick } from "../inbox/Card";
import { Button } from "../ui/Button";

/** What an agent wanted the owner to know. Nothing waits on it. */
export function NoticeCard({ notice: { id, summary } }: { notice: InboxItem }) {
  const answer = useAction("inbox.answer");
  return (
    <div role="group" aria-label="Message from an agent" className="card flex items-start gap-2 py-2 pr-2 pl-3.5">
      <BellRing className="mt-[7px] text-accent-ink" />
      <p className="min-w-0 flex-1 py-1 wrap-anywhere whitespace-pre-wrap">{summary}</p>
      <Button look="quiet" onClick={onFirstClick(() => answer.mutate({ id, answer: "dismiss" }))}>
        Dismiss
      </Button>
    </div>
  );
}
