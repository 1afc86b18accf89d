import { Trophy } from "lucide-react";
import { call, type Input, type Output } from "../api/client";
import type { Thread } from "../api/types";
import { digest } from "../changes/source";
import { navigate } from "../state/route";
import type { Action } from "../ui/Menu";

export type Contest = Output<"contest.get">;
export type Entrant = Contest["entrants"][number];
export type Setup = NonNullable<Input<"contest.start">["entrants"]>[number];

export const maxEntrants = 8;

export const contestHref = (id: string) => `#/contest/${id}`;

export const contestActions = ({ contest }: Thread): Action[] =>
  contest ? [{ label: "Compare attempts", icon: Trophy, run: () => navigate(contestHref(contest)) }] : [];

/** Starts a contest and opens its page. A retry means the same contest, unless a choice has changed since. */
export async function startContest({ key, ...request }: Input<"contest.start">) {
  const contest = await call("contest.start", { ...request, key: `${key}:${digest(JSON.stringify(request))}` });
  navigate(contestHref(contest.id));
}
