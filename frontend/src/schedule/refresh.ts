import type { Query } from "@tanstack/react-query";
import { queries } from "../api/queries";

const changing = new Set<unknown>([
  "schedule.list",
  "schedule.get",
  "schedule.runs",
  "schedule.timeline",
  "trigger.get",
]);
const filter = { predicate: ({ queryKey }: Query) => changing.has(queryKey[0]) };
const restMillis = 250;

let wanted = false;
let reading = false;

/** Reads again whatever of the schedules is on screen. However fast they change, one round is out at a time. */
export async function refreshSchedules() {
  wanted = true;
  if (reading) return;
  reading = true;
  while (wanted) {
    // An answer that is already on its way may be older than the change.
    wanted = queries.isFetching(filter) > 0;
    await queries.invalidateQueries(filter, { cancelRefetch: false });
    await new Promise((rested) => setTimeout(rested, restMillis));
  }
  reading = false;
}
