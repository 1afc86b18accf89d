import { Check, Clock, Pause, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../api/queries";
import type { Item, Schedule } from "../api/types";
import { useThread } from "../state/store";
import { Button } from "../ui/Button";
import { clock } from "../ui/format";
import { useNow } from "../ui/useNow";
import { useFresh } from "./useFresh";
import { canCancel, isUpcoming, scheduleWords } from "./words";

/** A schedule where the transcript announced it, in its present state. */
export function ScheduleCard({ item }: { item: Item }) {
  const schedule = useFresh("schedule.get", { id: item.schedule ?? "" });
  return (
    <div className="py-2">
      <div className="card">
        {schedule ? (
          <ScheduleLine schedule={schedule}>Callback</ScheduleLine>
        ) : (
          <p className="px-3.5 py-2.5 text-muted">Callback: {item.text}</p>
        )}
      </div>
    </div>
  );
}

function iconOf({ state, outcome }: Schedule) {
  if (state === "done") return outcome === "completed" ? Check : TriangleAlert;
  return state === "cancelled" ? X : state === "paused" ? Pause : Clock;
}

/** The children begin its second line. */
export function ScheduleLine({ schedule, children }: { schedule: Schedule; children: ReactNode }) {
  const { id, state } = schedule;
  const now = useNow(state === "pending" ? 1000 : 60_000);
  const archived = useThread(schedule.thread)?.archived;
  const cancel = useAction("schedule.cancel");
  const resume = useAction("schedule.resume");
  const Icon = iconOf(schedule);
  return (
    <div role="group" aria-label="Schedule" className="flex items-center gap-3 py-2.5 pr-3 pl-2.5">
      <span
        className={`grid size-9 shrink-0 place-items-center rounded-lg ${isUpcoming(schedule) ? "bg-accent/18 text-accent-ink" : "bg-hover text-muted"}`}
      >
        <Icon className="size-4" />
      </span>
      <div className="min-w-0 flex-1">
        <p className="line-clamp-3 font-medium wrap-anywhere">{schedule.prompt.slice(0, 1000)}</p>
        <p className="text-sm wrap-anywhere text-muted">
          {children} · {schedule.due ? clock(schedule.due, now) : schedule.words} · {scheduleWords(schedule, now)}
        </p>
      </div>
      {state === "paused" && !archived && <Button onClick={() => resume.mutate({ id })}>Resume</Button>}
      {canCancel(schedule) && (
        <Button disabled={cancel.isPending} onClick={() => cancel.mutate({ id })}>
          Cancel
        </Button>
      )}
    </div>
  );
}
