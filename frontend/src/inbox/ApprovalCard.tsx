import { useState, type MouseEvent } from "react";
import { useAction } from "../api/queries";
import type { InboxItem } from "../api/types";
import { StateMark } from "../thread/StateMark";
import { revealed } from "../transcript/text";
import { ToolInput } from "../transcript/ToolInput";
import { Button } from "../ui/Button";

const questions: Record<NonNullable<InboxItem["tool"]>, string> = {
  shell: "Run this command?",
  edit: "Make this edit?",
  read: "Read this?",
  fetch: "Fetch this?",
  mcp: "Use this tool?",
  other: "Use this tool?",
};

export function ApprovalCard({ approval }: { approval: InboxItem }) {
  const { id, tool, input, summary, always } = approval;
  const answer = useAction("inbox.answer");
  const [denying, setDenying] = useState(false);
  // The next approval takes this one's place, where the second half of a double click would allow it unread.
  const allow = (how: "allow" | "always") => (click: MouseEvent) =>
    click.detail < 2 && answer.mutate({ id, answer: how });
  return (
    <div
      role="group"
      aria-label="Approval"
      className="rounded-xl border border-accent/60 bg-raised p-3.5 ring-3 ring-accent/12"
    >
      <p className="flex flex-wrap items-center gap-x-2">
        <StateMark state="needs-you" />
        <span className="shrink-0 font-semibold">{questions[tool ?? "other"]}</span>
        {tool !== "shell" && input && <span className="min-w-0 wrap-anywhere text-muted">{revealed(summary)}</span>}
      </p>
      <div className="mt-2.5 overflow-hidden rounded-lg border border-line bg-sunken">
        <ToolInput kind={tool} input={input || summary} />
      </div>
      <fieldset disabled={answer.isPending} className="mt-3 min-w-0">
        {denying ? (
          <DenyForm deny={(reason) => answer.mutate({ id, answer: "deny", reason })} back={() => setDenying(false)} />
        ) : (
          <div className="flex flex-wrap items-center gap-2">
            <Button look="primary" onClick={allow("allow")}>
              Allow once
            </Button>
            {always && (
              <Button aria-describedby={`always-${id}`} onClick={allow("always")}>
                Always
              </Button>
            )}
            <Button onClick={() => setDenying(true)}>Deny…</Button>
            {always && (
              <p
                id={`always-${id}`}
                className="min-w-56 flex-1 text-right text-sm wrap-anywhere text-muted narrow:text-left"
              >
                Always allows {revealed(always)}
              </p>
            )}
          </div>
        )}
      </fieldset>
    </div>
  );
}

function DenyForm({ deny, back }: { deny(reason: string): void; back(): void }) {
  const [reason, setReason] = useState("");
  return (
    <form
      className="flex items-center gap-2"
      onKeyDown={(event) => event.key === "Escape" && back()}
      onSubmit={(event) => {
        event.preventDefault();
        deny(reason);
      }}
    >
      <input
        autoFocus
        aria-label="Reason"
        placeholder="Tell the agent why, or what to do instead (optional)"
        maxLength={10_000}
        value={reason}
        onChange={(event) => setReason(event.target.value)}
        className="field h-7"
      />
      <Button look="quiet" onClick={back}>
        Back
      </Button>
      <Button type="submit" look="danger">
        Deny
      </Button>
    </form>
  );
}
