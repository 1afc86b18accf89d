import { useQuery, type Query } from "@tanstack/react-query";
import { useEffect } from "react";
import { call, type Input } from "../api/client";
import { queries } from "../api/queries";
import { rescan } from "../forecast/forecast";
import { useStore, type Store } from "../state/store";
import { useVisible } from "../ui/media";

const watched = ["changes.list", "changes.discards", "repo.standing"] as const;
type Watched = (typeof watched)[number];

/** Reads from a repository: again at each refresh and, with an interval, that long after each answer. */
export function useLive<O extends Watched>(op: O, input: Input<O>, interval?: number, refetchOnMount = true) {
  return useQuery({
    queryKey: [op, input],
    queryFn: () => call(op, input),
    enabled: useVisible(),
    refetchOnMount,
    refetchInterval: (query) => query.state.fetchStatus === "idle" && (interval ?? false),
  });
}

const isWatched = { predicate: ({ queryKey }: Query) => watched.includes(queryKey[0] as Watched) };
let reading: Promise<void> | undefined;
let wanted = false;

/** Reads again whatever shows of a repository. A burst of calls costs two reads, and the last begins after it. */
export function refresh() {
  wanted = true;
  return (reading ??= (async () => {
    while (wanted) {
      // A read that is already out may have missed the change.
      wanted = queries.isFetching(isWatched) > 0;
      await queries.invalidateQueries(isWatched, { cancelRefetch: false });
    }
    reading = undefined;
  })());
}

/** For after the window has changed a folder's files or commits, which no event tells of. */
export function changed() {
  rescan();
  return refresh();
}

/** Changes a repository. Even a failure may have changed it, so what shows is read again either way. */
export const act: typeof call = (op, input) => call(op, input).finally(changed);

const lastTool = ({ log }: Store) => log?.items.findLast((item) => item.tool)?.seq;

/** Refreshes when a tool or a turn of the thread ends, and when the window takes the focus. */
export function useRefreshes(thread: string) {
  useEffect(() => {
    const active = ({ overview }: Store) => overview.threads.find(({ id }) => id === thread)?.active;
    const stop = useStore.subscribe((now, before) => {
      const grew = now.log && before.log && now.log.items !== before.log.items;
      const moved = now.overview.threads !== before.overview.threads && active(now) !== active(before);
      if (moved || (grew && lastTool(now) !== lastTool(before))) void refresh();
    });
    addEventListener("focus", refresh);
    return () => {
      stop();
      removeEventListener("focus", refresh);
    };
  }, [thread]);
}
