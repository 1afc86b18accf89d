import { Check } from "lucide-react";
import { useQuery } from "@tanstack/react-query";
import { call } from "../api/client";
import { Counts } from "../changes/diff/marks";
import { Markdown } from "../markdown/Markdown";
import { navigate, threadHref } from "../state/route";
import { stateWords } from "../thread/state";
import { StateMark } from "../thread/StateMark";
import { outcomeWords, turnCosts } from "../transcript/turn";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { useVisible } from "../ui/media";
import type { Entrant } from "./contest";

interface Props {
  entrant: Entrant;
  kept: boolean;
  busy: boolean;
  onKeep(): void;
}

export function EntrantCard({ entrant, kept, busy, onKeep }: Props) {
  const { thread, label, state, outcome, reason, reply, millis, tokens = 0, usd } = entrant;
  const standing = state === "idle" && outcome ? outcomeWords[outcome] : stateWords[state];
  const costs = turnCosts({ millis, usage: { input: tokens, output: 0, cached: 0, usd } });
  return (
    <article aria-label={label} className={`card flex min-w-0 flex-col ${kept ? "ring-2 ring-accent" : ""}`}>
      <div className="flex items-center gap-2 px-3.5 pt-3">
        <StateMark state={state} />
        <h2 title={label} className="flex-1 truncate font-semibold">
          {label}
        </h2>
        <span className={`shrink-0 text-sm ${state === "needs-you" ? "font-medium text-accent-ink" : "text-muted"}`}>
          {entrant.archived ? "Archived" : standing}
        </span>
      </div>
      <p className="min-h-5 truncate pr-3.5 pl-9 text-sm text-muted">{costs.join(" · ")}</p>
      <div tabIndex={0} className="mt-1.5 max-h-28 flex-1 overflow-y-auto px-3.5 wrap-anywhere">
        {reason && outcome !== "completed" && <p className="text-danger">{reason}</p>}
        {reply ? <Markdown text={reply} streaming={false} /> : !reason && <p className="text-muted">No reply yet.</p>}
      </div>
      <div className="flex items-center gap-1.5 py-2.5 pr-2.5 pl-3.5">
        <Size entrant={entrant} />
        <Button look="quiet" className="ml-auto" onClick={() => navigate(threadHref(thread))}>
          {state === "needs-you" ? "Answer" : "Open"}
        </Button>
        {kept ? (
          <span className="flex h-7 items-center gap-1 px-1.5 font-medium text-accent-ink">
            <Check /> Kept
          </span>
        ) : (
          <Button disabled={busy} onClick={onKeep}>
            Keep
          </Button>
        )}
      </div>
    </article>
  );
}

function Size({ entrant: { thread, state, millis } }: { entrant: Entrant }) {
  const files = useQuery({
    queryKey: ["contest.size", thread, state, millis],
    queryFn: () => call("changes.count", { thread, scope: "branch" }),
    enabled: useVisible(),
    refetchInterval: state === "working" && 10_000,
    placeholderData: (before) => before,
  }).data;
  if (!files) return null;
  const sum = (side: "added" | "removed") => files.reduce((n, file) => n + file[side], 0);
  return (
    <>
      <span className="truncate text-sm text-muted">{files.length ? count(files.length, "file") : "No changes"}</span>
      <Counts count={{ added: sum("added"), removed: sum("removed") }} />
    </>
  );
}
