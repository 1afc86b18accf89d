import { CopyPlus, Pause, Pencil, Play, RotateCw, Trash2 } from "lucide-react";
import { call } from "../api/client";
import type { Schedule } from "../api/types";
import { newKey } from "../composer/draft";
import { navigate, scheduleHref } from "../state/route";
import type { Action } from "../ui/Menu";
import { offerUndo } from "../ui/toast";
import { clearDraft, editorHref, newSchedule } from "./draft";
import { copyOf } from "./form";
import { isLive, obstacleOf } from "./words";

async function remove({ id, title }: Schedule) {
  await call("schedule.cancel", { id });
  clearDraft(id);
  if (location.hash.startsWith(scheduleHref(id))) navigate("#/scheduled");
  offerUndo(`Deleted “${title}”`, () => call("schedule.resume", { id }));
}

/** What can be done with a schedule in its present state. */
export function actionsFor(schedule: Schedule, now: number) {
  const { id, state, unavailable } = schedule;
  const kept = state !== "cancelled";
  const offer = (offered: boolean, label: string, icon: Action["icon"], run: Action["run"]) =>
    offered ? [{ label, icon, run }] : [];
  const main: Action[] = [
    ...offer(kept && !unavailable, "Run now", Play, () => call("schedule.run", { id, key: newKey() })),
    ...offer(isLive(schedule), "Pause", Pause, () => call("schedule.pause", { id })),
    ...offer(state === "paused" && !obstacleOf(schedule, now), "Resume", RotateCw, () =>
      call("schedule.resume", { id }),
    ),
    ...offer(!kept, "Restore", RotateCw, () => call("schedule.resume", { id })),
    ...offer(kept, "Edit", Pencil, () => navigate(editorHref(id))),
  ];
  const more: Action[] = [
    { label: "Duplicate", icon: CopyPlus, run: () => newSchedule(copyOf(schedule)) },
    ...(kept ? [{ label: "Delete", icon: Trash2, danger: true, apart: true, run: () => remove(schedule) }] : []),
  ];
  return { main, more };
}
