import { ArrowRightLeft, Info } from "lucide-react";
import { memo, useDeferredValue, type ReactNode } from "react";
import type { Item } from "../api/types";
import { InboxCard } from "../inbox/InboxCard";
import { Markdown } from "../markdown/Markdown";
import { AnsweredProposal } from "../proposal/Proposal";
import { ReviewCard } from "../review/open";
import { Rewound } from "../rewind/Rewound";
import { ScheduleCard } from "../schedule/ScheduleCard";
import { AnsweredApproval, AnsweredPlan, AnsweredQuestion } from "./Answered";
import { Divider } from "./Divider";
import { ItemMenu } from "./ItemMenu";
import { PromptBubble } from "./PromptBubble";
import type { Row } from "./rows";
import { useUnlessSelected } from "./selection";
import { inset, Subagent, SubagentResult, Thinking, ToolCall } from "./Steps";
import { TurnEnd } from "./TurnEnd";

interface Shared {
  /** Whether nothing follows it and nothing is running. */
  last: boolean;
  /** Whether a reply is a terminal program's screen, and so not Markdown. */
  screen: boolean;
  fold(key: string, unfolded: boolean): void;
}

export function RowView({ row, ...shared }: Shared & { row: Row }) {
  if ("sending" in row) return <PromptBubble prompt={row.sending} sending />;
  if ("waiting" in row) {
    return (
      <div className="py-2">
        <InboxCard item={row.waiting} above={row.above} />
      </div>
    );
  }
  return (
    <Inside depth={row.depth}>
      {"result" in row ? (
        <SubagentResult item={row.result} />
      ) : (
        <ItemView item={row.item} unfolded={row.unfolded} steps={row.steps} {...shared} />
      )}
    </Inside>
  );
}

function Inside({ depth = 0, children }: { depth?: number; children: ReactNode }) {
  if (depth === 0) return children;
  return (
    <div className={inset}>
      <Inside depth={depth - 1}>{children}</Inside>
    </div>
  );
}

type ItemProps = Shared & { item: Item; unfolded: boolean; steps?: number };

const ItemView = memo(function ItemView({ item: latest, last, screen, unfolded, steps = 0, fold }: ItemProps) {
  const item = useUnlessSelected(latest.id, useDeferredValue(latest));
  const step = { item, unfolded, toggle: () => fold(item.id, !unfolded) };
  switch (item.kind) {
    case "prompt":
      return <PromptBubble prompt={item} whole={unfolded} showAll={step.toggle} menu={<ItemMenu item={item} />} />;
    case "reply":
      return <Reply item={item} screen={screen} />;
    case "thinking":
      return <Thinking {...step} />;
    case "tool":
      return item.tool?.kind === "agent" ? <Subagent {...step} steps={steps} /> : <ToolCall {...step} />;
    case "approval":
      return <AnsweredApproval item={item} />;
    case "question":
      return <AnsweredQuestion item={item} />;
    case "plan":
      return <AnsweredPlan {...step} />;
    case "proposal":
      return <AnsweredProposal item={item} />;
    case "handoff":
      return <Divider item={item} label="Handoff" icon={ArrowRightLeft} />;
    case "rewind":
      return <Rewound item={item} />;
    case "schedule":
      return <ScheduleCard item={item} />;
    case "review":
      return (
        <div className="py-2">
          <ReviewCard id={item.review ?? ""} text={item.text} />
        </div>
      );
    case "turn":
      return <TurnEnd turn={item} last={last} />;
    case "notice":
      return (
        <p className="flex gap-2 py-1 wrap-anywhere whitespace-pre-wrap text-muted">
          <Info className="mt-0.5" />
          {item.text}
        </p>
      );
  }
});

function Reply({ item, screen }: { item: Item; screen: boolean }) {
  return (
    <article
      aria-label={item.parent ? "From the subagent" : "Reply"}
      className={`group/item relative ${item.parent ? "py-1 *:text-base/relaxed" : "py-2 narrow:pr-4"}`}
    >
      {screen ? (
        <pre
          tabIndex={0}
          className="overflow-x-auto rounded-xl border border-line bg-sunken px-3.5 py-2.5 text-sm/[1.65]"
        >
          {item.text}
        </pre>
      ) : (
        <Markdown text={item.text} streaming={item.seq === 0} />
      )}
      {item.partial && <p className="mt-1 text-sm text-muted italic">Cut short</p>}
      {item.seq > 0 && !item.parent && (
        <div className="absolute inset-y-1.5 -right-7 narrow:-right-3">
          <div className="sticky top-2">
            <ItemMenu item={item} />
          </div>
        </div>
      )}
    </article>
  );
}
