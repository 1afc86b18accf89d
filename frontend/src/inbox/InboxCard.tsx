import type { InboxItem } from "../api/types";
import { NoticeCard } from "../proposal/NoticeCard";
import { OpenProposal } from "../proposal/Proposal";
import { ReviewCard } from "../review/open";
import { ApprovalCard } from "./ApprovalCard";
import { BudgetCard } from "./BudgetCard";
import { FailureCard } from "./FailureCard";
import { PlanCard } from "./PlanCard";
import { QuestionCard } from "./QuestionCard";

export function InboxCard({ item, above }: { item: InboxItem; above?: boolean }) {
  switch (item.kind) {
    case "approval":
      return <ApprovalCard approval={item} />;
    case "question":
      return <QuestionCard item={item} />;
    case "proposal":
      return <OpenProposal item={item} />;
    case "notice":
      return <NoticeCard notice={item} />;
    case "review":
      return <ReviewCard id={item.review ?? ""} text={item.summary} item={item.id} />;
    case "plan":
      return <PlanCard plan={item} above={above} />;
    case "budget":
      return <BudgetCard offer={item} />;
    case "failure":
      return <FailureCard failure={item} />;
  }
}
