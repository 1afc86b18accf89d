import { CalendarX } from "lucide-react";
import { useEffect, useState } from "react";
import { useAction, useCall } from "../api/queries";
import type { InboxItem } from "../api/types";
import { Card, onFirstClick, ReasonForm } from "../inbox/Card";
import { useStore } from "../state/store";
import { Button } from "../ui/Button";
import { sentence } from "../ui/format";
import { useNow } from "../ui/useNow";
import { Facts } from "./Facts";

/** A proposal goes stale when a schedule or a thread changes, or with time alone. */
function useProposal(id: string) {
  const agenda = useStore((store) => store.overview.agenda);
  const live = useStore((store) => store.overview.threads.filter(({ archived }) => !archived).length);
  const now = useNow(30_000);
  const query = useCall("proposal.get", { id });
  const { refetch } = query;
  useEffect(() => void refetch(), [refetch, agenda, live, now]);
  return query;
}

export default function ProposalCard({ item: { id, summary, thread } }: { item: InboxItem }) {
  const { data: proposal, error, refetch } = useProposal(id);
  const answer = useAction("inbox.answer");
  const [explaining, setExplaining] = useState(false);
  if (proposal?.state === "stale") {
    return (
      <div role="group" aria-label="Proposal" className="card flex items-start gap-2 py-2 pr-2 pl-3.5">
        <CalendarX className="mt-[7px] text-muted" />
        <div className="min-w-0 flex-1 py-1 wrap-anywhere">
          <p>
            <span className="font-semibold">Out of date</span> <span className="text-muted">{summary}</span>
          </p>
          <p className="mt-0.5">{sentence(proposal.reason ?? "")}</p>
        </div>
        <Button look="quiet" onClick={onFirstClick(() => answer.mutate({ id, answer: "dismiss" }))}>
          Dismiss
        </Button>
      </div>
    );
  }
  return (
    <Card label="Proposal" title={proposal ? `${proposal.verb}?` : "A proposal"} summary={proposal ? "" : summary}>
      {proposal && <Facts facts={proposal.facts} />}
      {error && (
        <p role="alert" className="mt-2.5 flex items-center gap-2 text-danger">
          {sentence(error.message)} <Button onClick={() => void refetch()}>Try again</Button>
        </p>
      )}
      <fieldset disabled={!proposal || answer.isPending} className="mt-3 min-w-0">
        {explaining ? (
          <ReasonForm
            label="Reason"
            placeholder="What should it do instead?"
            confirm={() => <Button type="submit">Decline</Button>}
            submit={(reason) => answer.mutate({ id, answer: "deny", reason })}
            back={() => setExplaining(false)}
          />
        ) : (
          <div className="flex flex-wrap items-center gap-2">
            <Button look="primary" onClick={onFirstClick(() => answer.mutate({ id, answer: "allow" }))}>
              Confirm
            </Button>
            <Button onClick={onFirstClick(() => answer.mutate({ id, answer: "deny" }))}>Decline</Button>
            {thread && (
              <Button look="quiet" onClick={() => setExplaining(true)}>
                Say why not…
              </Button>
            )}
            <span className="ml-auto text-sm text-muted narrow:hidden">Nothing changes until you confirm</span>
          </div>
        )}
      </fieldset>
    </Card>
  );
}
