import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronUp, Search, X } from "lucide-react";
import { useEffect, useRef, useState, type KeyboardEvent } from "react";
import { call } from "../api/client";
import { lastSeq, type Log } from "../state/log";
import { readOlder } from "../state/sync";
import { IconButton } from "../ui/Button";
import { report } from "../ui/toast";
import { useFinding, useSought, type Found, type Match } from "./finding";

interface Props {
  log: Log;
  show(found?: Found): void;
  close(): void;
}

/** The most that log.find returns. */
const maxMatches = 1000;

export function FindBar(props: Props) {
  const sought = useSought();
  return <Bar key={sought && `${sought.seq} ${sought.match}`} {...props} sought={sought} />;
}

function Bar({ log, show, close, sought }: Props & { sought?: Match }) {
  const field = useRef<HTMLInputElement>(null);
  const asked = useFinding();
  useEffect(() => {
    function take() {
      field.current?.focus();
      field.current?.select();
    }
    take();
    // The palette, as it closes, hands the focus back to where it was.
    const frame = requestAnimationFrame(() => document.activeElement !== field.current && take());
    return () => cancelAnimationFrame(frame);
  }, [asked]);
  const [typed, setTyped] = useState(sought?.match ?? "");
  const { tally, step, none } = useMatches(log, useSettled(typed), show, sought);

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && event.target === field.current) step(event.shiftKey ? 1 : -1);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  return (
    <div role="search" onKeyDown={onKeyDown} className="shrink-0 border-b border-line bg-sunken">
      <div className="column flex h-9 items-center">
        <Search className="size-3.5 text-muted" />
        <input
          ref={field}
          aria-label="Find in thread"
          placeholder="Find in thread"
          spellCheck={false}
          maxLength={500}
          className="h-7 min-w-0 flex-1 px-2 outline-none"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <output className="min-w-20 shrink-0 px-1.5 text-right text-sm text-muted tabular-nums">{tally}</output>
        <IconButton label="Older match" keys="Enter" icon={ChevronUp} disabled={none} onClick={() => step(-1)} />
        <IconButton label="Newer match" keys="Shift+Enter" icon={ChevronDown} disabled={none} onClick={() => step(1)} />
        <IconButton label="Close search" keys="Esc" icon={X} onClick={close} />
      </div>
    </div>
  );
}

/** Each search reads the whole log, so it waits for a pause in the typing. */
function useSettled(typed: string) {
  const [settled, setSettled] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(typed), 150);
    return () => clearTimeout(timer);
  }, [typed]);
  return settled;
}

/** Begins at the sought match or else the newest, and keeps its place as the log grows. */
function useMatches(log: Log, wanted: string, show: Props["show"], sought?: Match) {
  const target = { thread: log.thread, tab: log.conversation };
  const { data, error } = useQuery({
    queryKey: ["log.find", target, wanted, lastSeq(log)],
    queryFn: async () => ({ text: wanted, matches: wanted ? await call("log.find", { ...target, text: wanted }) : [] }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const { text, matches } = data ?? { text: "", matches: [] };
  const [start] = useState(sought && { id: sought.id, seq: sought.seq, text: sought.match });
  const [chosen, choose] = useState<(Found & { seq: number }) | undefined>(start);
  const at = chosen?.text === text ? matches.findIndex(({ id }) => id === chosen.id) : -1;
  const newest = matches.at(-1);
  // The sought match may be older than any that log.find returns.
  const arriving = start !== undefined && chosen === start && wanted === start.text;
  if (at < 0 && !arriving && (newest || chosen)) choose(newest && { ...newest, text });

  const first = log.items[0]?.seq ?? 0;
  const unread = chosen !== undefined && chosen.seq < first;
  useEffect(() => {
    if (unread) readOlder(1000).catch(report);
  }, [unread, first, chosen]);
  useEffect(() => show(unread ? undefined : chosen), [show, unread, chosen]);

  const total = `${matches.length}${matches.length === maxMatches ? "+" : ""}`;
  return {
    none: !newest,
    tally: error ? "Search failed" : text && (at >= 0 ? `${at + 1} of ${total}` : arriving ? "" : "No matches"),
    step(by: number) {
      const match = matches.at(at < 0 ? 0 : (at + by) % matches.length);
      choose(match && { ...match, text });
    },
  };
}
