import { useInfiniteQuery } from "@tanstack/react-query";
import { ScrollText, ShieldCheck, ShieldX } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import type { Decision } from "../api/types";
import { threadHref } from "../state/route";
import { useStore } from "../state/store";
import { byActivity, titleOf } from "../thread/state";
import { revealed } from "../transcript/text";
import { Button } from "../ui/Button";
import { Empty, Failed, Loading } from "../ui/Empty";
import { clock } from "../ui/format";
import { Section } from "../ui/Section";
import { Select } from "../ui/Select";

const limit = 100;

export function History() {
  const threads = useStore((store) => store.overview.threads);
  const [thread, setThread] = useState("");
  const { data, error, refetch, hasNextPage, fetchNextPage, isFetching } = useInfiniteQuery({
    queryKey: ["decision.list", thread],
    queryFn: ({ pageParam: before }) => call("decision.list", { thread, before, limit }),
    initialPageParam: 0,
    getNextPageParam: (page) => page[limit - 1]?.seq,
    refetchOnWindowFocus: true,
    gcTime: 0,
  });
  const decisions = data?.pages.flat();
  const filter = (
    <Select aria-label="Thread" className="max-w-56!" value={thread} onChange={({ target }) => setThread(target.value)}>
      <option value="">Every thread</option>
      {threads.toSorted(byActivity).map((thread) => (
        <option key={thread.id} value={thread.id}>
          {titleOf(thread)}
        </option>
      ))}
    </Select>
  );
  return (
    <>
      <Section title="Decisions" action={filter}>
        {error ? (
          <Failed title="The history did not load" message={error.message} retry={refetch} />
        ) : !decisions ? (
          <Loading label="Reading the history…" />
        ) : decisions.length === 0 ? (
          <Empty icon={ScrollText} title="Nothing decided yet">
            Each tool call that Osmia sees shows here, with who allowed or denied it and why.
          </Empty>
        ) : (
          decisions.map((decision) => <Decided key={decision.seq} decision={decision} />)
        )}
      </Section>
      {hasNextPage && (
        <Button className="self-center" disabled={isFetching} onClick={() => fetchNextPage()}>
          Show older
        </Button>
      )}
    </>
  );
}

const deciders: Record<Decision["by"], string> = {
  owner: "you",
  rule: "a rule",
  mode: "the mode",
  reviewer: "the reviewer",
  harness: "the harness",
  osmia: "Osmia",
};

function Decided({ decision: { allowed, by, why, summary, tool, time, thread, threadTitle } }: { decision: Decision }) {
  const [Icon, tone, verdict] = allowed ? [ShieldCheck, "text-good", "Allowed"] : [ShieldX, "text-danger", "Denied"];
  return (
    <article className="flex gap-x-2.5 px-4 py-2.5 narrow:flex-wrap">
      <Icon className={`mt-0.5 ${tone}`} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className={tool === "shell" ? "font-mono text-sm/5" : ""}>{revealed(summary)}</p>
        <p className="text-sm text-muted">
          <span className={`font-medium ${tone}`}>
            {verdict} by {deciders[by]}.
          </span>{" "}
          {why}
        </p>
      </div>
      <div className="flex w-40 shrink-0 flex-col items-end text-sm/5 text-muted narrow:w-full narrow:flex-row narrow:justify-between narrow:gap-3 narrow:pl-[25px]">
        <a href={threadHref(thread)} className="max-w-full truncate hover:underline">
          {threadTitle}
        </a>
        <time dateTime={time} className="shrink-0">
          {clock(time)}
        </time>
      </div>
    </article>
  );
}
