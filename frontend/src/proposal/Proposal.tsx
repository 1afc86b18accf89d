import { CalendarCheck, CalendarX } from "lucide-react";
import { lazy, Suspense } from "react";
import type { InboxItem, Item } from "../api/types";
import { Card } from "../inbox/Card";
import { line } from "../transcript/Steps";
import { Boundary } from "../ui/Boundary";

const ProposalCard = lazy(() => import("./ProposalCard"));

export function OpenProposal({ item }: { item: InboxItem }) {
  const loading = (
    <Card label="Proposal" title="A proposal" summary={item.summary}>
      {null}
    </Card>
  );
  return (
    <Boundary>
      <Suspense fallback={loading}>
        <ProposalCard item={item} />
      </Suspense>
    </Boundary>
  );
}

export function AnsweredProposal({ item: { answer, text, reason } }: { item: Item }) {
  const Icon = answer === "allow" ? CalendarCheck : CalendarX;
  const words = answer === "allow" ? "Confirmed" : answer === "deny" ? "Declined" : "Out of date";
  return (
    <p className={line} title={reason}>
      <Icon className="mx-px size-[13px]" />
      <span className="truncate">
        {words}: {text}
        {reason && ` (${reason})`}
      </span>
    </p>
  );
}
