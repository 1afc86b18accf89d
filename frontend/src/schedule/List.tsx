import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { create } from "zustand";
import { call } from "../api/client";
import type { Lane, Schedule } from "../api/types";
import { scheduleHref } from "../state/route";
import { useStore } from "../state/store";
import { Button } from "../ui/Button";
import { Empty, Failed, Loading } from "../ui/Empty";
import { ago } from "../ui/format";
import { MoreMenu } from "../ui/Menu";
import { Segments } from "../ui/Segments";
import { actionsFor } from "./actions";
import { Mark } from "./Mark";
import { NothingScheduled } from "./Starters";
import { Days, LaneView, Legend, useLanes, useWeek, WeekPicker, type View } from "./Timeline";
import { useCountdown } from "./useCountdown";
import { endWords, isFailure, stateWords, whenWords } from "./words";

interface Filter {
  group: "any" | "upcoming" | "paused" | "finished";
  search: string;
}

const unfiltered: Filter = { group: "any", search: "" };

/** It outlasts a visit to one schedule. */
const useFilter = create(() => unfiltered);

/** The first page is about a screenful, so that the list opens as quickly with thousands as with ten. */
const [firstPage, laterPages] = [12, 50];

function usePages({ group, search }: Filter) {
  const query = { group: group === "any" ? undefined : group, search: search.trim() };
  return useInfiniteQuery({
    queryKey: ["schedule.list", query],
    async queryFn({ pageParam: after, signal }) {
      const page = await call("schedule.list", { ...query, after, limit: after ? laterPages : firstPage }, signal);
      return { ...page, filtered: Boolean(query.group ?? query.search) };
    },
    initialPageParam: "",
    getNextPageParam: (page) => page.more,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

export function List() {
  const { data, error, refetch, hasNextPage, fetchNextPage } = usePages(useFilter());
  if (!data && error) return <Failed title="The schedules did not load" message={error.message} retry={refetch} />;
  if (!data) return <Loading label="Reading the schedules…" />;
  const pages = distinct(data.pages.map(({ schedules }) => schedules));
  if (pages.length === 0 && !data.pages[0]?.filtered) return <NothingScheduled />;
  const showAll = <Button onClick={() => useFilter.setState(unfiltered)}>Show all</Button>;
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div className="@container column flex max-w-288 flex-col gap-4 py-6 narrow:py-4">
        <Filters />
        {pages.length > 0 ? (
          <Table pages={pages} />
        ) : (
          <Empty icon={SearchX} title="No schedule matches" action={showAll} />
        )}
        {hasNextPage && (
          <Button className="self-center" onClick={() => fetchNextPage()}>
            Show more
          </Button>
        )}
      </div>
    </div>
  );
}

/** A schedule that runs between the reading of two pages moves down the list, and may be on both. */
function distinct(pages: Schedule[][]) {
  const seen = new Set<string>();
  return pages.map((page) => page.filter(({ id }) => !seen.has(id) && seen.add(id))).filter(({ length }) => length > 0);
}

function Filters() {
  const { group, search } = useFilter();
  const { upcoming, paused } = useStore((store) => store.overview.agenda);
  const counted = (label: string, count: number) => (
    <>
      {label} {count > 0 && <span className="text-sm text-muted tabular-nums">{count.toLocaleString()}</span>}
    </>
  );
  return (
    <div className="flex flex-wrap items-center justify-between gap-3">
      <Segments
        label="Show"
        value={group}
        onChange={(group) => useFilter.setState({ group })}
        choices={[
          { value: "any", label: "All" },
          { value: "upcoming", label: counted("Active", upcoming) },
          { value: "paused", label: counted("Paused", paused) },
          { value: "finished", label: "Finished" },
        ]}
      />
      <input
        type="search"
        aria-label="Filter schedules"
        placeholder="Filter by name or prompt"
        maxLength={200}
        value={search}
        onChange={(event) => useFilter.setState({ search: event.target.value })}
        className="field h-7.5 w-56 narrow:w-full"
      />
    </div>
  );
}

// Without room for three columns, the week goes under the other two.
const columns = "grid grid-cols-[minmax(0,1fr)_auto] gap-x-4 @3xl:grid-cols-[minmax(0,5fr)_minmax(0,6fr)_7.5rem]";
const laneCell = "@max-3xl:order-last @max-3xl:col-span-2 @max-3xl:-mr-7";

function Table({ pages }: { pages: Schedule[][] }) {
  const view = useWeek();
  return (
    <>
      <div className="card">
        <div
          className={`${columns} sticky top-0 z-10 items-center rounded-t-xl border-b border-line bg-raised py-1.5 pr-10 pl-3`}
        >
          <WeekPicker view={view} />
          <Days view={view} className={laneCell} />
          <span className="text-right text-xs text-muted">Next and last run</span>
        </div>
        <ul aria-label="Schedules" className="divide-y divide-line">
          {pages.map((schedules, at) => (
            <Rows key={at} schedules={schedules} view={view} />
          ))}
        </ul>
      </div>
      <Legend className="justify-center" />
    </>
  );
}

function Rows({ schedules, view }: { schedules: Schedule[]; view: View }) {
  const ids = schedules.map(({ id }) => id);
  const { data: lanes, error } = useLanes(ids, view.week);
  return (
    <>
      {error && <li className="px-3 py-2 text-sm text-danger">The week did not load. {error.message}</li>}
      {schedules.map((schedule) => (
        <Row key={schedule.id} schedule={schedule} view={view} lane={lanes?.find((l) => l.schedule === schedule.id)} />
      ))}
    </>
  );
}

function Row({ schedule, lane, view }: { schedule: Schedule; lane?: Lane; view: View }) {
  const now = useCountdown(schedule.next);
  const { main, more } = actionsFor(schedule, now);
  const { id, title, target } = schedule;
  const detail = `${whenWords(schedule)} · ${target}`;
  return (
    <li className="relative last:rounded-b-xl hover:bg-sunken">
      <a href={scheduleHref(id)} className={`${columns} scroll-mt-16 cursor-default rounded-lg pr-10 pl-3`}>
        <div className="flex items-center gap-3 py-2">
          <Mark schedule={schedule} className="size-8" />
          <div className="min-w-0">
            <p className="truncate font-medium">{title}</p>
            <p title={detail} className="truncate text-sm text-muted">
              {detail}
            </p>
          </div>
        </div>
        <LaneView lane={lane} view={view} className={`${laneCell} @max-3xl:mb-2 @max-3xl:h-5`} />
        <div className="self-center text-right whitespace-nowrap tabular-nums">
          <p>{stateWords(schedule, now)}</p>
          <Latest schedule={schedule} now={now} />
        </div>
      </a>
      <MoreMenu label={`Actions for ${title}`} actions={[...main, ...more]} className="absolute top-3.5 right-1.5" />
    </li>
  );
}

/** What went wrong, or else how the last run went. */
function Latest({ schedule: { unavailable, failures, outcome, started, state }, now }: LatestProps) {
  const since = started && ago(started, now);
  const when = since && (since === "now" ? "just now" : `${since} ago`);
  const trouble =
    state !== "done" && (unavailable ? `Target ${unavailable}` : failures > 1 && `Failed ${failures} times`);
  const last = [state !== "done" && outcome && endWords[outcome], when].filter(Boolean).join(" ");
  return <p className={`text-sm ${trouble || isFailure(outcome) ? "text-danger" : "text-muted"}`}>{trouble || last}</p>;
}

interface LatestProps {
  schedule: Schedule;
  now: number;
}
