import { useState } from "react";
import { useAction } from "../api/queries";
import type { InboxItem } from "../api/types";
import { Markdown } from "../markdown/Markdown";
import { Button } from "../ui/Button";
import { Card, onFirstClick, ReasonForm } from "./Card";

/** With above, the plan is the reply that the card follows, and is not shown twice. */
export function PlanCard({ plan: { id, input }, above }: { plan: InboxItem; above?: boolean }) {
  const answer = useAction("inbox.answer");
  const [changing, setChanging] = useState(false);
  return (
    <Card label="Plan" title={above ? "Go ahead with the plan above?" : "Go ahead with this plan?"}>
      {!above && input && (
        <div className="mt-2.5 rounded-lg border border-line bg-canvas px-4 py-3">
          <Markdown text={input} streaming={false} />
        </div>
      )}
      <fieldset disabled={answer.isPending} className="mt-3 min-w-0">
        {changing ? (
          <ReasonForm
            label="Changes"
            placeholder="What should change?"
            confirm={(reason) => (
              <Button type="submit" look={reason ? "primary" : "plain"}>
                {reason ? "Send changes" : "Reject plan"}
              </Button>
            )}
            submit={(reason) => answer.mutate({ id, answer: "deny", reason })}
            back={() => setChanging(false)}
          />
        ) : (
          <div className="flex flex-wrap items-center gap-2">
            <Button look="primary" onClick={onFirstClick(() => answer.mutate({ id, answer: "allow" }))}>
              Approve plan
            </Button>
            <Button onClick={() => setChanging(true)}>Ask for changes…</Button>
            <span className="ml-auto text-sm text-muted narrow:hidden">Approving ends plan mode</span>
          </div>
        )}
      </fieldset>
    </Card>
  );
}
