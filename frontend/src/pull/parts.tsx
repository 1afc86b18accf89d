import { useQuery } from "@tanstack/react-query";
import { useLayoutEffect, useRef, type ReactNode } from "react";
import { call } from "../api/client";
import { ago } from "../ui/format";
import { useNow } from "../ui/useNow";
import type { PullSummary, PullUser } from "./types";

/** A picture as a data address. The daemon fetches it, and only from GitHub, so its author cannot see who reads. */
export const usePicture = (host: string | undefined, url: string | undefined) =>
  useQuery({
    queryKey: ["pull.image", host, url],
    queryFn: async ({ signal }) => {
      const { type, data } = await inTurn(() => call("pull.image", { host: host ?? "", url: url ?? "" }, signal));
      return `data:${type};base64,${data}`;
    },
    enabled: Boolean(host && url),
    staleTime: Infinity,
  });

const lanes: Promise<unknown>[] = [Promise.resolve(), Promise.resolve(), Promise.resolve()];

/** A browser opens six connections to the daemon, and a page of avatars must not take them all. */
function inTurn<T>(work: () => Promise<T>) {
  const done = Promise.resolve(lanes.shift()).then(work);
  lanes.push(Promise.allSettled([done]).then(() => undefined));
  return done;
}

export function Avatar({ host, user }: { host: string; user: PullUser }) {
  const { data } = usePicture(host, user.avatar);
  return (
    <span
      aria-hidden
      className="grid size-5 shrink-0 place-items-center overflow-hidden rounded-full bg-selected text-xs font-medium text-muted uppercase select-none"
    >
      {data ? <img alt="" src={data} /> : user.login[0]}
    </span>
  );
}

export function When({ time }: { time: string }) {
  const age = ago(time, useNow(60_000));
  return (
    <time
      dateTime={time}
      title={new Date(time).toLocaleString()}
      className="shrink-0 text-sm whitespace-nowrap text-muted"
    >
      {age === "now" ? "just now" : `${age} ago`}
    </time>
  );
}

export function Labels({ labels }: Pick<PullSummary, "labels">) {
  return labels?.map(({ name, color = "" }) => (
    <span
      key={name}
      className="inline-flex max-w-48 items-center gap-1.5 rounded-full border border-line px-2 text-xs/[18px] font-normal text-muted"
    >
      <span
        className="size-1.5 shrink-0 rounded-full bg-faint"
        style={/^[\da-f]{6}$/i.test(color) ? { background: `#${color}` } : undefined}
      />
      <span className="truncate">{name}</span>
    </span>
  ));
}

/** A strip that says why what is below may be old or partial. */
export function Notice({ children, action }: { children: ReactNode; action?: ReactNode }) {
  return (
    <div className="flex shrink-0 items-center gap-3 border-b border-line bg-accent-wash px-5 py-2 text-sm">
      <p role="status" className="min-w-0 flex-1 wrap-anywhere">
        {children}
      </p>
      {action}
    </div>
  );
}

/** A scrolling column that keeps the reader's place, through a reload too. */
export function Scroll({ name, label, children }: { name: string; label: string; children: ReactNode }) {
  const box = useRef<HTMLDivElement>(null);
  const slot = `osmia.place.pull.${name}`;
  useLayoutEffect(() => void box.current?.scrollTo(0, Number(sessionStorage.getItem(slot))), [slot]);
  return (
    <div
      ref={box}
      role="region"
      aria-label={label}
      tabIndex={0}
      onScroll={({ currentTarget }) => sessionStorage.setItem(slot, String(currentTarget.scrollTop))}
      className="relative min-h-0 flex-1 overflow-y-auto"
    >
      <div className="mx-auto flex max-w-240 flex-col gap-3.5 p-5 @max-xl:p-3">{children}</div>
    </div>
  );
}
