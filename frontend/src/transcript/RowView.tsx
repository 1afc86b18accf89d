import { Info } from "lucide-react";
import { memo, useDeferredValue } from "react";
import type { Item } from "../api/types";
import { ApprovalCard } from "../inbox/ApprovalCard";
import { Markdown } from "../markdown/Markdown";
import { ScheduleCard } from "../schedule/ScheduleCard";
import { PromptBubble } from "./PromptBubble";
import type { Row } from "./rows";
import { useUnlessSelected } from "./selection";
import { AnsweredApproval, Thinking, ToolCall } from "./Steps";
import { TurnEnd } from "./TurnEnd";

interface Props {
  row: Row;
  /** Whether nothing follows it and nothing is running. */
  last: boolean;
  unfolded: boolean;
  toggle(key: string): void;
}

export function RowView({ row, ...props }: Props) {
  if ("item" in row) return <ItemView item={row.item} {...props} />;
  if ("sending" in row) return <PromptBubble prompt={row.sending} sending />;
  return (
    <div className="py-2">
      <ApprovalCard approval={row.approval} />
    </div>
  );
}

const ItemView = memo(function ItemView({ item: latest, last, unfolded, toggle }: Omit<Props, "row"> & { item: Item }) {
  const item = useUnlessSelected(latest.id, useDeferredValue(latest));
  const fold = { unfolded, toggle: () => toggle(item.id) };
  switch (item.kind) {
    case "prompt":
      return <PromptBubble prompt={item} />;
    case "reply":
      return (
        <article aria-label="Reply" className="py-2">
          <Markdown text={item.text} streaming={item.seq === 0} />
          {item.partial && <p className="mt-1 text-sm text-muted italic">Cut short</p>}
        </article>
      );
    case "thinking":
      return <Thinking item={item} {...fold} />;
    case "tool":
      return <ToolCall item={item} {...fold} />;
    case "approval":
      return <AnsweredApproval item={item} />;
    case "schedule":
      return <ScheduleCard item={item} />;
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
