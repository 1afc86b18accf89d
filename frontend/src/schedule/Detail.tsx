import { ChevronLeft, CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useKind } from "../api/queries";
import type { Schedule, ThreadTemplate } from "../api/types";
import { BudgetLine } from "../budget/BudgetLine";
import { modes } from "../composer/ModePicker";
import { Page, Sheet } from "../shell/Page";
import { navigate, threadHref } from "../state/route";
import { Button } from "../ui/Button";
import { clock, count, sentence, until } from "../ui/format";
import { MoreMenu, perform } from "../ui/Menu";
import { Section } from "../ui/Section";
import { Tag } from "../ui/Tag";
import { actionsFor } from "./actions";
import { editorHref } from "./draft";
import { History, link } from "./History";
import { Mark } from "./Mark";
import { ceilings } from "./TargetFields";
import { Days, LaneView, Legend, useLanes, useWeek, WeekPicker } from "./Timeline";
import { TriggerStatus } from "./TriggerStatus";
import { useCountdown } from "./useCountdown";
import { obstacleOf, stateWords, whenWords } from "./words";

export function Detail({ schedule }: { schedule: Schedule }) {
  const { id, trigger } = schedule;
  return (
    <Page title="Scheduled">
      <Sheet>
        <Heading schedule={schedule} />
        <Facts schedule={schedule} />
        {trigger && schedule.state !== "cancelled" && <TriggerStatus schedule={id} />}
        <ThisWeek id={id} />
        <History id={id} />
        <Section title="Budget">
          <BudgetLine account={{ scope: "schedule", id }} />
        </Section>
      </Sheet>
    </Page>
  );
}

function Heading({ schedule }: { schedule: Schedule }) {
  const { next, state } = schedule;
  const now = useCountdown(next);
  const coming = next && `Next run ${until(next, now)} · ${clock(next, now)}`;
  const { main, more } = actionsFor(schedule, now);
  return (
    <div className="-mt-3 flex flex-col gap-4 narrow:mt-0">
      <a href="#/scheduled" className="-ml-1 flex w-fit items-center gap-0.5 text-muted hover:text-ink">
        <ChevronLeft /> All schedules
      </a>
      <div className="flex flex-wrap items-center gap-3">
        <Mark schedule={schedule} className="size-10" />
        <div className="min-w-0 flex-[1_1_14rem]">
          <h2 className="line-clamp-2 text-lg font-semibold wrap-anywhere">{schedule.title}</h2>
          <p className="text-muted">
            {[!(next && state === "pending") && stateWords(schedule, now), coming].filter(Boolean).join(" · ")}
          </p>
        </div>
        <div className="flex gap-1.5">
          {/* By place, so that the focus stays as Pause turns into Resume. */}
          {main.map((action, at) => (
            <Button key={at} onClick={() => perform(action)}>
              <action.icon className="size-3.5 text-muted" /> {action.label}
            </Button>
          ))}
          <MoreMenu label="More actions" actions={more} />
        </div>
      </div>
      {schedule.paused && <WhyPaused schedule={schedule} now={now} />}
    </div>
  );
}

const obstacles = {
  target: { step: "Choose another target", words: "It cannot go on until it has somewhere to run." },
  time: { step: "Choose a new time", words: "Its time has passed." },
};

function WhyPaused({ schedule, now }: { schedule: Schedule; now: number }) {
  const name = obstacleOf(schedule, now);
  const obstacle = name && obstacles[name];
  if (!schedule.reason && !obstacle) return null;
  return (
    <div role="status" className="flex flex-wrap items-center gap-2.5 rounded-xl bg-accent-wash py-2.5 pr-2.5 pl-3.5">
      <CircleAlert className="text-accent-ink" />
      <p className="min-w-0 flex-[1_1_14rem] wrap-anywhere">
        {sentence(schedule.reason ?? "")} {obstacle?.words}
      </p>
      {obstacle && <Button onClick={() => navigate(editorHref(schedule.id))}>{obstacle.step}</Button>}
    </div>
  );
}

const limitWords = (seconds: number) => (seconds % 60 ? count(seconds, "second") : count(seconds / 60, "minute"));

function Facts({ schedule }: { schedule: Schedule }) {
  const { prompt, thread, conversation, target, unavailable, newThread, ceiling, check, byAgent } = schedule;
  return (
    <dl className="card divide-y divide-line">
      <Fact label="Prompt">
        <p tabIndex={0} className="max-h-48 overflow-y-auto whitespace-pre-wrap">
          {prompt}
        </p>
        {byAgent && <p className="text-sm text-muted">Scheduled by an agent</p>}
      </Fact>
      <Fact label="When">{whenWords(schedule)}</Fact>
      <Fact label="Runs in">
        {thread ? (
          <a href={threadHref(thread, conversation)} className={link}>
            {target}
          </a>
        ) : (
          target
        )}{" "}
        {unavailable && <Tag>{unavailable === "gone" ? "Gone" : "Archived"}</Tag>}
        {newThread && <Setup template={newThread} />}
        {ceiling !== "full" && (
          <p className="text-sm text-muted">{ceilings.find(({ value }) => value === ceiling)?.label}</p>
        )}
      </Fact>
      {check && (
        <Fact label="Check">
          <code className="text-sm whitespace-pre-wrap">{check.command}</code>
          <p className="text-sm text-muted">Has to succeed within {limitWords(check.seconds ?? 0)}</p>
        </Fact>
      )}
    </dl>
  );
}

function Setup({ template: { harness, model, effort, permissions, base } }: { template: ThreadTemplate }) {
  const mode = modes.find(({ value }) => value === permissions)?.label;
  const parts = [useKind(harness)?.label ?? harness, model, effort, mode, base && `from ${base}`];
  return <p className="text-sm text-muted">{parts.filter(Boolean).join(" · ")}</p>;
}

function Fact({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="flex gap-4 px-4 py-2.5">
      <dt className="w-16 shrink-0 text-muted">{label}</dt>
      <dd className="min-w-0 flex-1 wrap-anywhere">{children}</dd>
    </div>
  );
}

function ThisWeek({ id }: { id: string }) {
  const view = useWeek();
  const { data: lanes, error } = useLanes([id], view.week);
  return (
    <Section title="Week" action={<WeekPicker view={view} />}>
      <div className="px-4 py-3">
        <Days view={view} />
        <LaneView lane={lanes?.[0]} view={view} className="my-2 h-9" />
        {error ? <p className="text-sm text-danger">{error.message}</p> : <Legend className="justify-center" />}
      </div>
    </Section>
  );
}
