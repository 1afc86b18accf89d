import {
  ClipboardCheck,
  ClipboardList,
  ClipboardPen,
  CornerDownRight,
  MessageCircleQuestion,
  ShieldCheck,
  ShieldQuestion,
  ShieldX,
} from "lucide-react";
import type { Item } from "../api/types";
import { Markdown } from "../markdown/Markdown";
import { Fold, line, type StepProps } from "./Steps";

const approvals = {
  allow: { icon: ShieldCheck, words: "Allowed once" },
  always: { icon: ShieldCheck, words: "Always allowed" },
  deny: { icon: ShieldX, words: "Denied" },
};

export function AnsweredApproval({ item: { answer, text, reason } }: { item: Item }) {
  const { icon: Icon, words } =
    answer === "allow" || answer === "always" || answer === "deny"
      ? approvals[answer]
      : { icon: ShieldQuestion, words: "Not answered" };
  return (
    <p className={line}>
      <Icon className="mx-px size-[13px]" />
      <span className="truncate">
        {words}: {text}
        {reason && ` (${reason})`}
      </span>
    </p>
  );
}

export function AnsweredQuestion({ item: { questions = [], answer } }: { item: Item }) {
  return (
    <div className="py-1.5">
      <dl className="space-y-2 rounded-xl border border-line bg-sunken px-3.5 py-2.5 wrap-anywhere whitespace-pre-wrap">
        {questions.map(({ text, reply }, index) => (
          <div key={index}>
            <dt className="flex gap-2 text-muted">
              <MessageCircleQuestion className="mt-[3px] size-3.5" />
              {text}
            </dt>
            <dd className={`mt-0.5 flex gap-2 ${reply ? "font-medium" : "text-muted italic"}`}>
              <CornerDownRight className="mt-[3px] size-3.5 text-faint" />
              {reply?.join(", ") ?? (answer === "deny" ? "You declined to answer" : "Not answered")}
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

export function AnsweredPlan(props: StepProps) {
  const { answer, text } = props.item;
  const [icon, words] =
    answer === "allow"
      ? [ClipboardCheck, "Plan approved"]
      : answer === "deny"
        ? [ClipboardPen, "Plan sent back"]
        : [ClipboardList, "Plan not answered"];
  return (
    <Fold {...props} icon={icon} summary={words}>
      <div className="rounded-xl border border-line px-4 py-3">
        <Markdown text={text} streaming={false} />
      </div>
    </Fold>
  );
}
