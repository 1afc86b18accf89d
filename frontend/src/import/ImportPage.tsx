import { History, RefreshCw, SearchX } from "lucide-react";
import { useState } from "react";
import { messageOf } from "../api/client";
import { useAction, useKinds } from "../api/queries";
import { search } from "../palette/search";
import { Page, Sheet } from "../shell/Page";
import { Button, IconButton } from "../ui/Button";
import { Empty, Failed, Loading } from "../ui/Empty";
import { count } from "../ui/format";
import { Select } from "../ui/Select";
import { ProgressBar, StartBar } from "./ImportBar";
import { toggled, withAll } from "./selection";
import { SessionRow } from "./SessionRow";
import { isOpenToImport, useSessions, type SavedSession } from "./sessions";

const pageSize = 100;

export function ImportPage() {
  const { list, pending, progress } = useSessions();
  const refresh = () => list.refetch();
  const cancel = useAction("import.cancel");
  const { data } = list;
  return (
    <Page
      title="Import sessions"
      bar={<IconButton label="Look again" icon={RefreshCw} className="ml-auto" onClick={() => void refresh()} />}
    >
      {data?.problems.map((problem) => (
        <p key={problem} role="alert" className="bg-danger-wash px-5 py-2 wrap-anywhere text-danger">
          {problem}
        </p>
      ))}
      {!data && list.error && (
        <Failed title="The sessions could not be listed" message={messageOf(list.error)} retry={() => void refresh()} />
      )}
      {!data && !list.error && <Loading label="Looking for sessions…" />}
      {data?.sessions.length === 0 && (
        <Empty
          icon={History}
          title="No saved sessions"
          action={<Button onClick={() => void refresh()}>Look again</Button>}
        >
          Sessions that you start in Claude Code, Codex or OpenCode appear here, ready to go on as threads.
        </Empty>
      )}
      {!!data?.sessions.length && <Chooser sessions={data.sessions} importing={pending > 0} refresh={refresh} />}
      {pending > 0 && (
        <ProgressBar pending={pending} progress={progress} cancel={() => cancel.mutate({}, { onSuccess: refresh })} />
      )}
    </Page>
  );
}

interface Props {
  sessions: SavedSession[];
  importing: boolean;
  refresh: () => unknown;
}

function Chooser({ sessions, importing, refresh }: Props) {
  const kinds = useKinds();
  const start = useAction("import.start");
  const [query, setQuery] = useState("");
  const [harness, setHarness] = useState("");
  const [picked, setPicked] = useState<ReadonlySet<string>>(new Set());
  const labelOf = (name: string) => kinds?.find((kind) => kind.name === name)?.label ?? name;
  const ofHarness = sessions.filter((session) => !harness || session.harness === harness);
  const found = search(ofHarness, query, ({ title, dir, id }) => `${title} ${dir} ${id}`);
  const chosen = sessions.filter((session) => picked.has(session.id) && isOpenToImport(session));
  const started = () => {
    setPicked(new Set());
    refresh();
  };
  return (
    <>
      <Sheet>
        <div className="-mb-2 flex items-center gap-2">
          <input
            type="search"
            aria-label="Filter sessions"
            placeholder="Filter by title or folder"
            value={query}
            onChange={({ target }) => setQuery(target.value)}
            className="field h-7 min-w-0 narrow:h-8"
          />
          <Select
            aria-label="Harness"
            value={harness}
            onChange={({ target }) => setHarness(target.value)}
            className="shrink-0"
          >
            <option value="">All harnesses</option>
            {[...new Set(sessions.map((session) => session.harness))].sort().map((name) => (
              <option key={name} value={name}>
                {labelOf(name)}
              </option>
            ))}
          </Select>
        </div>
        {found.length === 0 ? (
          <Empty icon={SearchX} title="No session matches" />
        ) : (
          <Rows sessions={found} labelOf={labelOf} picked={picked} pick={setPicked} />
        )}
      </Sheet>
      {(chosen.length > 0 || !importing) && (
        <StartBar
          chosen={chosen}
          busy={start.isPending}
          start={() => start.mutate({ sessions: chosen.map(({ id }) => id), again: true }, { onSuccess: started })}
        />
      )}
    </>
  );
}

interface RowsProps {
  sessions: SavedSession[];
  labelOf: (harness: string) => string;
  picked: ReadonlySet<string>;
  pick: (ids: Set<string>) => void;
}

function Rows({ sessions, labelOf, picked, pick }: RowsProps) {
  const [limit, setLimit] = useState(pageSize);
  const [last, setLast] = useState<string>();
  const order = sessions.filter(isOpenToImport).map(({ id }) => id);
  // A session that has a thread already is imported again only when it is picked by itself.
  const fresh = sessions.filter((session) => isOpenToImport(session) && !session.thread).map(({ id }) => id);
  const all = fresh.length > 0 && fresh.every((id) => picked.has(id));
  return (
    <>
      <div className="card">
        <label className="flex h-9 items-center gap-3 border-b border-line px-4 text-sm text-muted select-none">
          <input
            type="checkbox"
            checked={all}
            disabled={fresh.length === 0}
            ref={(box) => void (box && (box.indeterminate = !all && order.some((id) => picked.has(id))))}
            onChange={() => pick(withAll(picked, all ? order : fresh, !all))}
            className="checkbox"
          />
          {fresh.length > 0 ? `Select ${count(fresh.length, "new session")}` : "Nothing new"}
        </label>
        <ul aria-label="Sessions" className="divide-y divide-line">
          {sessions.slice(0, limit).map((session) => (
            <SessionRow
              key={session.id}
              session={session}
              harness={labelOf(session.harness)}
              chosen={picked.has(session.id)}
              toggle={(extend) => {
                pick(toggled(picked, order, session.id, extend ? last : undefined));
                setLast(session.id);
              }}
            />
          ))}
        </ul>
      </div>
      {sessions.length > limit && (
        <Button className="self-center" onClick={() => setLimit(limit + pageSize)}>
          Show more
        </Button>
      )}
    </>
  );
}
