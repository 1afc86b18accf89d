import { useId, useState } from "react";
import { useAction } from "../api/queries";
import type { InboxItem } from "../api/types";
import { revealed } from "../transcript/text";
import { ToolInput } from "../transcript/ToolInput";
import { Button } from "../ui/Button";
import { Select } from "../ui/Select";
import { Card, onFirstClick, ReasonForm } from "./Card";

const questions: Record<NonNullable<InboxItem["tool"]>, string> = {
  shell: "Run this command?",
  edit: "Make this edit?",
  read: "Read this?",
  fetch: "Fetch this?",
  mcp: "Use this tool?",
  agent: "Start this subagent?",
  other: "Use this tool?",
};

export function ApprovalCard({ approval }: { approval: InboxItem }) {
  const { id, tool, input, summary, why } = approval;
  const answer = useAction("inbox.answer");
  const [denying, setDenying] = useState(false);
  const repeats = !input || input.startsWith(summary.replace(/\s*…$/, ""));
  return (
    <Card label="Approval" title={questions[tool ?? "other"]} summary={repeats ? undefined : revealed(summary)}>
      {why && <p className="mt-0.5 pl-[23px] wrap-anywhere text-muted">{revealed(why)}</p>}
      <div className="mt-2.5 overflow-hidden rounded-lg border border-line bg-sunken">
        <ToolInput kind={tool} input={input || summary} />
      </div>
      <fieldset disabled={answer.isPending} className="mt-3 min-w-0">
        {denying ? (
          <ReasonForm
            label="Reason"
            placeholder="Tell the agent why, or what to do instead (optional)"
            confirm={() => (
              <Button type="submit" look="danger">
                Deny
              </Button>
            )}
            submit={(reason) => answer.mutate({ id, answer: "deny", reason })}
            back={() => setDenying(false)}
          />
        ) : (
          <Answers
            approval={approval}
            once={() => answer.mutate({ id, answer: "allow" })}
            always={(threadOnly) => answer.mutate({ id, answer: "always", threadOnly })}
            deny={() => setDenying(true)}
          />
        )}
      </fieldset>
    </Card>
  );
}

interface AnswersProps {
  approval: InboxItem;
  once(): void;
  always(threadOnly: boolean): void;
  deny(): void;
}

function Answers({ approval: { always: rule, project }, once, always, deny }: AnswersProps) {
  const [scope, setScope] = useState(project ? "project" : "thread");
  const described = useId();
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Button look="primary" onClick={onFirstClick(once)}>
        Allow once
      </Button>
      {rule && (
        <Button aria-describedby={described} onClick={onFirstClick(() => always(scope === "thread"))}>
          Always
        </Button>
      )}
      <Button onClick={deny}>Deny…</Button>
      {rule && (
        <p
          id={described}
          className="flex min-w-56 flex-1 items-center justify-end gap-2 text-right text-sm text-muted narrow:justify-between narrow:text-left"
        >
          <span className="wrap-anywhere">
            Always allows {revealed(rule)} {!project && "in this thread"}
          </span>
          {project && (
            <Select
              aria-label="Where the rule holds"
              className="shrink-0"
              value={scope}
              onChange={({ target }) => setScope(target.value)}
            >
              <option value="project">in this project</option>
              <option value="thread">in this thread</option>
            </Select>
          )}
        </p>
      )}
    </div>
  );
}
