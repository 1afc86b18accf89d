import { Check, CircleStop, TriangleAlert } from "lucide-react";
import { useAction } from "../api/queries";
import type { Item } from "../api/types";
import { useStore } from "../state/store";
import { Button } from "../ui/Button";
import { clock, sentence } from "../ui/format";
import { outcomeWords, turnCosts, wasLost } from "./turn";

export function TurnEnd({ turn, last }: { turn: Item; last: boolean }) {
  if (turn.outcome && turn.outcome !== "completed")
    return <Unfinished turn={turn} outcome={turn.outcome} last={last} />;
  const { usage } = turn;
  return (
    <p
      title={usage && `${usage.input} tokens in (${usage.cached} cached), ${usage.output} out`}
      className="flex w-fit items-center gap-2 pt-0.5 pb-3 text-sm text-muted"
    >
      <Check className="mx-px size-[13px]" />
      {[`Done at ${clock(turn.time)}`, ...turnCosts(turn)].join(" · ")}
    </p>
  );
}

function Unfinished({ turn, outcome, last }: { turn: Item; outcome: NonNullable<Item["outcome"]>; last: boolean }) {
  const failure = useStore((store) =>
    store.overview.inbox.find(({ kind, prompt }) => kind === "failure" && prompt === turn.prompt),
  );
  const resume = useAction("prompt.resume");
  const answer = useAction("inbox.answer");
  const { prompt } = turn;
  return (
    <div className="py-2">
      <div
        className={`flex flex-wrap items-start gap-2.5 rounded-xl border px-3.5 py-2.5 ${outcome === "failed" ? "border-danger/20 bg-danger-wash" : "border-line bg-sunken"}`}
      >
        {outcome === "failed" ? (
          <TriangleAlert className="mt-0.5 text-danger" />
        ) : (
          <CircleStop className="mt-0.5 text-muted" />
        )}
        <div className="min-w-48 flex-1">
          <p>
            <span className="mr-2 font-medium">{outcomeWords[outcome]}</span>
            <span className="text-sm text-muted">{[clock(turn.time), ...turnCosts(turn)].join(" · ")}</span>
          </p>
          <p className="mt-0.5 wrap-anywhere whitespace-pre-wrap text-muted">{sentence(turn.text)}</p>
        </div>
        <div className="ml-auto flex gap-1.5 self-center">
          {failure && (
            <Button look="quiet" onClick={() => answer.mutate({ id: failure.id, answer: "dismiss" })}>
              Dismiss
            </Button>
          )}
          {prompt && (last || failure) && (
            <Button disabled={resume.isPending} onClick={() => resume.mutate({ id: prompt })}>
              {wasLost(turn.delivery) ? "Resend" : "Continue"}
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}
