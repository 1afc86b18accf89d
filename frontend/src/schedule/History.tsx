import { Check, CircleDashed, Minus, Play, TriangleAlert } from "lucide-react";
import { useState, type MouseEvent } from "react";
import { call } from "../api/client";
import { useCall } from "../api/queries";
import type { ScheduleRun } from "../api/types";
import { openAt } from "../find/finding";
import { navigate, threadHref } from "../state/route";
import { Button } from "../ui/Button";
import { Failed, Loading } from "../ui/Empty";
import { clock, compact, dollars, duration, sentence } from "../ui/format";
import { Section } from "../ui/Section";
import { Tag } from "../ui/Tag";
import { report } from "../ui/toast";
import { kindOf } from "./week";
import { endWords } from "./words";

export const link = "underline decoration-faint/60 underline-offset-2 hover:decoration-ink";

const firstRuns = 10;

export function History({ id }: { id: string }) {
  const { data: runs, error, refetch } = useCall("schedule.runs", { id });
  const [all, setAll] = useState(false);
  return (
    <Section title="History">
      {!runs && error && <Failed title="The history did not load" message={error.message} retry={refetch} />}
      {!runs && !error && <Loading label="Reading the history…" />}
      {runs?.length === 0 && <p className="px-4 py-5 text-center text-muted">It has not run yet.</p>}
      {runs?.slice(0, all ? undefined : firstRuns).map((run) => (
        <Run key={run.id} run={run} />
      ))}
      {runs && runs.length > firstRuns && !all && (
        <div className="p-1.5 text-center">
          <Button look="quiet" onClick={() => setAll(true)}>
            Show all {runs.length}
          </Button>
        </div>
      )}
    </Section>
  );
}

const marks = {
  done: <Check className="text-good" />,
  failed: <TriangleAlert className="text-danger" />,
  skipped: <Minus className="text-muted" />,
  running: <Play className="text-accent-ink" />,
  coming: <CircleDashed className="text-muted" />,
};

const stages: Record<ScheduleRun["stage"], string> = {
  held: "Waiting for the run before",
  preparing: "Making its thread",
  queued: "Waiting for its turn",
  running: "Running",
  ended: "Finishing",
  checking: "Checking",
  done: "Done",
};

const causes = { time: "", "catch-up": "Catch-up", owner: "Run by you", trigger: "Triggered" };

function Run({ run }: { run: ScheduleRun }) {
  const { outcome, stage, count, cause, due, until, started, reason, check } = run;
  const label = count > 1 ? `Skipped ${count.toLocaleString("en")} runs` : outcome ? endWords[outcome] : stages[stage];
  return (
    <article aria-label={`Run due ${clock(due)}`} className="flex gap-3 px-4 py-2.5">
      <span className="pt-0.5">{marks[outcome || started ? kindOf(run) : "coming"]}</span>
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap items-center gap-x-2">
          <span className={outcome === "skipped" ? "text-muted" : "font-medium"}>{label}</span>
          {causes[cause] && outcome !== "skipped" && <Tag>{causes[cause]}</Tag>}
          <span className="ml-auto text-sm text-muted tabular-nums">{costOf(run)}</span>
        </div>
        <div className="flex justify-between gap-3 text-sm text-muted">
          <p className="min-w-0 wrap-anywhere">
            Due <time dateTime={due}>{clock(due)}</time>
            {until && ` to ${clock(until)}`}
            {started && ` · ${beganWords(due, started)}`}
          </p>
          <TurnLink run={run} />
        </div>
        {reason && <p className="mt-0.5 text-sm wrap-anywhere">{sentence(reason)}</p>}
        {check && <CheckOutput check={check} open={outcome === "failed"} />}
      </div>
    </article>
  );
}

function beganWords(due: string, started: string) {
  const late = Date.parse(started) - Date.parse(due);
  return late < 5000 ? "began on time" : `began ${clock(started)}, ${duration(late)} late`;
}

function costOf({ started, ended, cost }: ScheduleRun) {
  return [
    started && ended && duration(Date.parse(ended) - Date.parse(started)),
    cost?.tokens && `${compact(cost.tokens)} tokens`,
    cost?.usd ? dollars(cost.usd) : cost?.unpriced && "no price reported",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** It opens the thread's search at this run's prompt, from where Enter steps through the runs before. */
async function openTurn(thread: string, conversation: string, seq: number) {
  const [item] = (await call("log.read", { thread, tab: conversation, before: seq + 1, limit: 1 })).items;
  if (item?.seq !== seq) return navigate(threadHref(thread, conversation));
  const match = /.{1,60}/u.exec(item.text.trim())?.[0] ?? "";
  openAt({ ...item, kind: "prompt", thread, conversation, threadTitle: "", match });
}

function TurnLink({ run: { thread, conversation, seq } }: { run: ScheduleRun }) {
  if (!thread || !conversation) return null;
  const open = (event: MouseEvent) => {
    if (!seq) return;
    event.preventDefault();
    openTurn(thread, conversation, seq).catch(report);
  };
  return (
    <a href={threadHref(thread, conversation)} onClick={open} className={`shrink-0 text-ink ${link}`}>
      Open turn
    </a>
  );
}

function CheckOutput({ check, open }: { check: NonNullable<ScheduleRun["check"]>; open: boolean }) {
  const { command, exit, output } = check;
  return (
    <details open={open && exit !== 0} className="mt-1 text-sm">
      <summary className="w-fit cursor-default text-muted hover:text-ink">
        {exit === 0 ? "Check passed" : "Check output"}
      </summary>
      <pre
        tabIndex={0}
        className="mt-1.5 max-h-56 overflow-y-auto rounded-lg border border-line bg-sunken px-3 py-2 font-mono wrap-anywhere whitespace-pre-wrap"
      >
        <span className="text-muted">$ {command}</span>
        {output && `\n${output}`}
      </pre>
    </details>
  );
}
