import { useQuery } from "@tanstack/react-query";
import { Check, FileCheck, GitCommitHorizontal, MessageSquare, MessageSquarePlus } from "lucide-react";
import { useCallback, useMemo, type ChangeEvent } from "react";
import { call } from "../api/client";
import { thousands } from "../changes/diff/marks";
import { DiffView } from "../changes/DiffView";
import { digest, type DiffSource } from "../changes/source";
import type { Row } from "../changes/tree";
import type { ChangedFile } from "../changes/types";
import { toggled } from "../state/prefs";
import { IconButton } from "../ui/Button";
import { Empty, Loading } from "../ui/Empty";
import { count, sentence } from "../ui/format";
import { Picker } from "../ui/Menu";
import { usePull, type Target } from "./data";
import { Lines } from "./Lines";
import { beginAt, UnsentCard } from "./Notes";
import { Notice } from "./parts";
import { Trouble } from "./Trouble";
import { short } from "./types";
import { usePullView } from "./view";

/** A diff between two commits never changes. */
const fixed = { staleTime: Infinity, gcTime: 60_000, structuralSharing: false };

function useDiff(pull: string, base: string, head: string, commit: string | undefined) {
  const query = useMemo(() => ({ pull, base, head, commit }), [pull, base, head, commit]);
  const list = useQuery({ ...fixed, queryKey: ["pull.files", query], queryFn: () => call("pull.files", query) });
  const counted = useQuery({
    ...fixed,
    queryKey: ["pull.count", query],
    queryFn: () => call("pull.count", query),
    enabled: Boolean(list.data?.files.length),
  }).data;
  const counts = useMemo(() => new Map(counted?.map((count) => [count.path, count])), [counted]);
  const source = useMemo<DiffSource>(
    () => ({
      name: JSON.stringify(query),
      patches: (files, big) => call("pull.patches", { ...query, files, big }),
      sides: (file) => call("pull.sides", { ...query, ...file }),
    }),
    [query],
  );
  return { list, counts, source };
}

/** The diff with its discussions. That of one commit is for reading alone, since its line numbers are its own. */
export function Files({ base, target: { commit, path } }: { base: string; target: Target }) {
  const { pull, seen } = usePull();
  const { list, counts, source } = useDiff(pull.url, base, seen, commit);
  const show = useMemo(() => (path ? { path } : undefined), [path]);
  const isRead = useViewed(pull.url);
  const { data, error } = list;
  if (!data && error) return <Trouble title="The diff did not load" error={error} retry={list.refetch} />;
  if (!data)
    return <Loading label={pull.files > 300 ? "Fetching a large diff. This can take minutes…" : "Reading the diff…"} />;
  const scope = <Scope commit={commit} />;
  return (
    <>
      {data.omitted && <Notice>{thousands(data.omitted)} more files are left out.</Notice>}
      <Strays />
      {data.files.length === 0 ? (
        <Empty
          icon={FileCheck}
          title={`This ${commit ? "commit" : "pull request"} changes no file`}
          action={commit && scope}
        >
          {data.unavailable && sentence(data.unavailable)}
        </Empty>
      ) : (
        <DiffView
          {...{ source, counts, show }}
          files={data.files}
          tools={scope}
          {...(!commit && { Lines, Tools, Mark, isRead })}
        />
      )}
    </>
  );
}

function Scope({ commit = "" }: { commit?: string }) {
  const { pull, go } = usePull();
  if (pull.history.length < 2 && !commit) return null;
  const commits = pull.history.map(({ id, subject }) => ({ value: id, label: subject, detail: short(id) }));
  const gone =
    commit && !commits.some(({ value }) => value === commit) ? [{ value: commit, label: short(commit) }] : [];
  return (
    <Picker
      label="Show"
      icon={GitCommitHorizontal}
      terse={!commit}
      value={commit}
      choices={[{ value: "", label: "All commits" }, ...commits, ...gone]}
      note="Comments show with all commits."
      onChange={(chosen) => go("files", { commit: chosen || undefined })}
    />
  );
}

/** Comments that were begun on an earlier head have no line to go under, and must not be lost. */
function Strays() {
  const { pull, seen } = usePull();
  const strays = usePullView((view) => view.unsent).filter((one) => one.pull === pull.url && one.head !== seen);
  if (strays.length === 0) return null;
  return (
    <div className="max-h-[40%] shrink-0 overflow-y-auto border-b border-line">
      {strays.map((unsent) => (
        <UnsentCard key={unsent.id} unsent={unsent} />
      ))}
    </div>
  );
}

/** A mark lasts until the file's diff changes. */
const markOf = ({ path, version }: ChangedFile) => digest(`${version} ${path}`);

const maxViewedPulls = 50;

function useViewed(url: string) {
  const marks = usePullView(({ viewed }) => viewed[url]);
  return useCallback((file: ChangedFile) => Boolean(marks?.includes(markOf(file))), [marks]);
}

function toggleViewed(url: string, file: ChangedFile) {
  usePullView.setState(({ viewed: { [url]: marks = [], ...others } }) => ({
    viewed: {
      ...Object.fromEntries(Object.entries(others).slice(1 - maxViewedPulls)),
      [url]: toggled(marks, markOf(file)),
    },
  }));
}

function Tools({ file }: { file: ChangedFile }) {
  const { pull, seen } = usePull();
  const viewed = useViewed(pull.url)(file);
  function onChange({ target }: ChangeEvent) {
    // Folding a file from far down in it would throw the reader past the next ones.
    const section = target.closest("section");
    const topOf = (element?: Element | null) => element?.getBoundingClientRect().top ?? 0;
    if (topOf(section) < topOf(section?.firstElementChild)) section?.scrollIntoView();
    toggleViewed(pull.url, file);
  }
  return (
    <>
      {!viewed && (
        <IconButton
          label="Comment on the file"
          icon={MessageSquarePlus}
          onClick={() => beginAt(pull.url, seen, { path: file.path, line: 0 })}
        />
      )}
      <label className="mr-1 flex items-center gap-1.5 text-sm text-muted select-none">
        <input type="checkbox" checked={viewed} onChange={onChange} className="checkbox" />
        Viewed
      </label>
    </>
  );
}

function Mark({ row }: { row: Row }) {
  const { pull } = usePull();
  const viewed = row.files.every(useViewed(pull.url));
  const open = row.folder ? 0 : pull.threads.filter(({ path, resolved }) => path === row.path && !resolved).length;
  return (
    <>
      {open > 0 && (
        <span
          role="img"
          aria-label={count(open, "unresolved discussion")}
          className="flex items-center gap-0.5 text-xs text-muted"
        >
          <MessageSquare className="size-3" />
          {open}
        </span>
      )}
      {viewed && <Check role="img" aria-label="Viewed" className="size-3.5 text-good" />}
    </>
  );
}
