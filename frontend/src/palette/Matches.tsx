import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Bot, ChevronDown, User } from "lucide-react";
import { call } from "../api/client";
import { openAt, type Match } from "../find/finding";
import { ago } from "../ui/format";
import { useNow } from "../ui/useNow";
import { Entry } from "./Entry";

const limit = 20;

/** The prompts and replies that hold the query. Each keystroke cancels the search before it. */
export const useMatches = (query: string) =>
  useInfiniteQuery({
    queryKey: ["log.search", query],
    queryFn: ({ pageParam, signal }) =>
      query.trim() ? call("log.search", { query, limit, before: pageParam }, signal) : Promise.resolve<Match[]>([]),
    initialPageParam: 0,
    getNextPageParam: (page) => page[limit - 1]?.seq,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

export function Matches({ search }: { search: ReturnType<typeof useMatches> }) {
  const now = useNow(60_000);
  const matches = search.data?.pages.flat() ?? [];
  if (matches.length === 0) return;
  // Entries go by their place, so that the selection stays put as results come and go under it.
  const entries = matches.map((match, at) => {
    const Icon = match.kind === "prompt" ? User : Bot;
    return (
      <Entry key={at} id={`message ${at}`} hint={ago(match.time, now)} run={() => openAt(match)}>
        <Icon role="img" aria-label={match.kind === "prompt" ? "Prompt" : "Reply"} className="text-muted" />
        <span className="min-w-0 py-1.5">
          <Excerpt {...match} />
          <span className="block truncate text-sm text-muted">
            {match.threadTitle}
            {match.archived && " (archived)"}
          </span>
        </span>
      </Entry>
    );
  });
  if (search.hasNextPage) {
    entries.push(
      <Entry key={matches.length} id={`message ${matches.length}`} stay run={() => search.fetchNextPage()}>
        <ChevronDown className="text-muted" />
        Older messages
      </Entry>,
    );
  }
  return <Command.Group heading="Messages">{entries}</Command.Group>;
}

function Excerpt({ text, match }: Match) {
  const at = text.indexOf(match);
  return (
    <span className="block truncate">
      {text.slice(0, at)}
      <mark className="rounded-xs bg-accent/25 font-medium text-inherit">{match}</mark>
      {text.slice(at + match.length)}
    </span>
  );
}
