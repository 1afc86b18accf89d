import { call, type Input, type Output } from "../api/client";
import { digest } from "../changes/source";
import { navigate } from "../state/route";

export type Contest = Output<"contest.get">;
export type Entrant = Contest["entrants"][number];
export type Setup = NonNullable<Input<"contest.start">["entrants"]>[number];

export const maxEntrants = 8;

export const contestHref = (id: string) => `#/contest/${id}`;

/** Starts a contest and opens its page. A retry means the same contest, unless a choice has changed since. */
export async function startContest({ key, ...request }: Input<"contest.start">) {
  const contest = await call("contest.start", { ...request, key: `${key}:${digest(JSON.stringify(request))}` });
  navigate(contestHref(contest.id));
}
