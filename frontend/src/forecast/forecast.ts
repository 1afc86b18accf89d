import { useQuery } from "@tanstack/react-query";
import { call, type Output } from "../api/client";
import { queries } from "../api/queries";
import { useStore, type Store } from "../state/store";
import { useVisible } from "../ui/media";

export type Clash = Output<"forecast.get">["conflicts"][number];

const queryKey = ["forecast.get"];
const pollMillis = 10_000;

/** Set when the owner may have changed files, which only a full scan can see. */
let edited = true;

function read() {
  const lazy = !edited;
  edited = false;
  return call("forecast.get", { lazy });
}

/** One thread's part of the forecast. All who ask share one poll, which pauses while the page is hidden. */
export function useForecast(thread: string) {
  return useQuery({
    queryKey,
    queryFn: read,
    enabled: useVisible(),
    staleTime: pollMillis,
    refetchInterval: pollMillis,
    select: ({ conflicts, unchecked }) => ({
      clashes: conflicts.filter((clash) => clash.thread === thread),
      unchecked: unchecked.find((entry) => entry.thread === thread)?.reason,
    }),
  }).data;
}

export const otherSide = ({ base, withTitle }: Clash) => base ?? `“${withTitle}”`;

const refresh = () => void queries.invalidateQueries({ queryKey });

const pulse = ({ overview }: Store) =>
  overview.threads.map(({ archived, title, active }) => (archived ? "" : title + active)).join();

useStore.subscribe((now, before) => {
  if (now.overview.threads !== before.overview.threads && pulse(now) !== pulse(before)) refresh();
});

export function rescan() {
  edited = true;
  refresh();
}

addEventListener("focus", rescan);
