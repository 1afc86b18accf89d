import { hasCode } from "../api/client";
import { useAction, useCall } from "../api/queries";
import type { Item, Schedule } from "../api/types";
import { navigate, scheduleHref } from "../state/route";
import { Button } from "../ui/Button";
import { Mark } from "./Mark";
import { useCountdown } from "./useCountdown";
import { obstacleOf, stateWords, whenWords } from "./words";

/** A schedule where the transcript announced it, in its present state. */
export function ScheduleCard({ item }: { item: Item }) {
  const { data: schedule, error } = useCall("schedule.get", { id: item.schedule ?? "" });
  return (
    <div className="py-2">
      <div role="group" aria-label="Schedule" className="card flex min-h-15 items-center gap-3 py-2.5 pr-3 pl-2.5">
        {schedule ? (
          <Summary schedule={schedule} />
        ) : (
          <p className="line-clamp-2 pl-1 wrap-anywhere text-muted">
            {hasCode(error, "not-found") ? "No longer scheduled" : "Scheduled"}: {item.text}
          </p>
        )}
      </div>
    </div>
  );
}

function Summary({ schedule }: { schedule: Schedule }) {
  const now = useCountdown(schedule.next);
  const step = stepFor(schedule, now);
  return (
    <>
      <Mark schedule={schedule} className="size-9" />
      <div className="min-w-0 flex-1">
        <p className="line-clamp-3 font-medium wrap-anywhere">{schedule.name ?? schedule.prompt.slice(0, 1000)}</p>
        <p className="text-sm wrap-anywhere text-muted">
          {whenWords(schedule)} · {stateWords(schedule, now)}
        </p>
      </div>
      <div className="flex gap-1.5 narrow:flex-col">
        {step && <Step id={schedule.id} step={step} />}
        <Button aria-label="View schedule" onClick={() => navigate(scheduleHref(schedule.id))}>
          View
        </Button>
      </div>
    </>
  );
}

const steps = { "schedule.cancel": "Cancel", "schedule.pause": "Pause", "schedule.resume": "Resume" };

function stepFor(schedule: Schedule, now: number): keyof typeof steps | undefined {
  const { state, due } = schedule;
  if (state === "paused") return obstacleOf(schedule, now) ? undefined : "schedule.resume";
  if (state === "pending" || state === "queued") return due ? "schedule.cancel" : "schedule.pause";
}

function Step({ id, step }: { id: string; step: keyof typeof steps }) {
  const action = useAction(step);
  return (
    <Button look="quiet" onClick={() => action.mutate({ id })}>
      {steps[step]}
    </Button>
  );
}
