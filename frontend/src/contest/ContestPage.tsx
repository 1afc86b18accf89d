import { useMutation, useQuery } from "@tanstack/react-query";
import { FileDiff, GitBranch, SearchX } from "lucide-react";
import { useEffect, useState } from "react";
import { call, hasCode } from "../api/client";
import { queries } from "../api/queries";
import { ThreadDiff } from "../changes/DiffView";
import { Page } from "../shell/Page";
import { useStore } from "../state/store";
import { newThread } from "../thread/actions";
import { Button } from "../ui/Button";
import { Empty, Failed, Loading } from "../ui/Empty";
import { useNarrow } from "../ui/media";
import { Picker } from "../ui/Menu";
import { offerUndo, report } from "../ui/toast";
import type { Contest, Entrant } from "./contest";
import { EntrantCard } from "./EntrantCard";

const keyOf = (id: string) => ["contest.get", id];
const reread = (id: string) => queries.invalidateQueries({ queryKey: keyOf(id) });

/** The event stream carries a contest's threads, so it is read again whenever one of them changes. */
function useContest(id: string) {
  const pulse = useStore(({ overview, link }) =>
    overview.threads
      .filter(({ contest }) => contest === id)
      .map(({ state, active, archived }) => [state, active, archived, link.status])
      .join(),
  );
  useEffect(() => void reread(id), [id, pulse]);
  return useQuery({ queryKey: keyOf(id), queryFn: () => call("contest.get", { id }) });
}

export function ContestPage({ id }: { id: string }) {
  const { data, error, refetch } = useContest(id);
  const gone = hasCode(error, "not-found");
  if (data && !gone) return <Comparison contest={data} />;
  return (
    <Page title="Best of N">
      {gone ? (
        <Empty icon={SearchX} title="No such contest" action={<Button onClick={newThread}>Start a new thread</Button>}>
          Its threads may have been deleted.
        </Empty>
      ) : error ? (
        <Failed title="This contest did not load" message={error.message} retry={refetch} />
      ) : (
        <Loading label="Opening the contest…" />
      )}
    </Page>
  );
}

function Comparison({ contest }: { contest: Contest }) {
  const { id, entrants, kept } = contest;
  const narrow = useNarrow();
  const reopen = () => call("contest.reopen", { id }).finally(() => reread(id));
  const keep = useMutation({
    mutationFn: ({ thread }: Entrant) => call("contest.keep", { thread }),
    onSuccess: (_, { label }) => offerUndo(`Kept ${label}, and archived the others`, reopen),
    onError: report,
    onSettled: () => reread(id),
  });
  const bar = (
    <>
      <span title="Every entrant began here" className="flex min-w-0 items-center gap-1.5 pl-1.5 text-sm text-muted">
        <GitBranch className="size-3.5" />
        <span className="truncate">{contest.base}</span>
      </span>
      {kept && (
        <Button className="ml-auto" onClick={() => reopen().catch(report)}>
          Reopen
        </Button>
      )}
    </>
  );
  return (
    <Page title={`Best of ${entrants.length}`} bar={bar}>
      <div className="flex min-h-0 flex-1 flex-col overflow-y-auto">
        <div className="space-y-3 border-b border-line bg-sunken p-4">
          <p tabIndex={0} className="max-h-16 overflow-y-auto px-1 text-body wrap-anywhere whitespace-pre-wrap">
            {contest.prompt}
          </p>
          <div className="grid grid-cols-[repeat(auto-fit,minmax(16rem,1fr))] gap-3 narrow:grid-cols-1">
            {entrants.map((entrant) => (
              <EntrantCard
                key={entrant.thread}
                entrant={entrant}
                kept={entrant.thread === kept}
                busy={keep.isPending}
                onKeep={() => keep.mutate(entrant)}
              />
            ))}
          </div>
        </div>
        <div className="flex min-h-96 flex-[1_0_24rem] divide-x divide-line">
          {entrants.slice(0, narrow ? 1 : 2).map((entrant) => (
            <Work key={entrant.thread} first={entrant} entrants={entrants} />
          ))}
        </div>
      </div>
    </Page>
  );
}

/** One entrant's whole diff, committed or not, with a way to choose another's. */
function Work({ first, entrants }: { first: Entrant; entrants: Entrant[] }) {
  const [chosen, choose] = useState<string>();
  const { thread, label } = entrants.find((entrant) => entrant.thread === chosen) ?? first;
  return (
    <section aria-label={`Changes by ${label}`} className="flex min-h-0 min-w-0 flex-1 flex-col">
      <div className="flex shrink-0 border-b border-line p-1">
        <Picker
          label="Changes by"
          icon={FileDiff}
          value={thread}
          choices={entrants.map((entrant) => ({ value: entrant.thread, label: entrant.label }))}
          onChange={choose}
        />
      </div>
      <ThreadDiff key={thread} query={{ thread, scope: "branch" }} />
    </section>
  );
}
