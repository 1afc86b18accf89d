import { useQuery } from "@tanstack/react-query";
import { FileCheck, FolderX, MessageSquare } from "lucide-react";
import { use, useMemo } from "react";
import { call } from "../../api/client";
import { Patch, type PatchProps } from "../../changes/diff/Patch";
import { DiffView } from "../../changes/DiffView";
import type { DiffSource } from "../../changes/source";
import type { Row } from "../../changes/tree";
import { linesAt, spanOf } from "../../pull/place";
import { Empty, Failed, Loading } from "../../ui/Empty";
import { count, sentence } from "../../ui/format";
import { Tag } from "../../ui/Tag";
import { report } from "../../ui/toast";
import { Comment } from "./Comment";
import { isAdrift, pick, Proposed, useDrafts } from "./desk";

/** The diff that the proposal's lines refer to, with its comments in place. */
export function Diff({ show }: { show?: { path: string } }) {
  const { id, head } = use(Proposed);
  const { data, error, refetch } = useQuery({
    queryKey: ["review.files", id, head],
    queryFn: () => call("review.files", { id }),
    staleTime: Infinity,
  });
  const source = useMemo<DiffSource>(
    () => ({ name: `review ${id} ${head}`, patches: (files, big) => call("review.patches", { id, files, big }) }),
    [id, head],
  );
  if (!data && error) return <Failed title="The diff did not load" message={error.message} retry={refetch} />;
  if (!data) return <Loading label="Reading the diff…" />;
  if (data.unavailable) {
    return (
      <Empty icon={FolderX} title="The diff cannot be shown">
        {sentence(data.unavailable)}
      </Empty>
    );
  }
  if (data.files.length === 0) return <Empty icon={FileCheck} title="No changes" />;
  const omitted = Boolean(data.omitted) && <Tag>{`${count(data.omitted ?? 0, "more file")} not shown`}</Tag>;
  return <DiffView source={source} files={data.files} show={show} tools={omitted} Lines={Lines} Mark={Mark} />;
}

function Lines(props: PatchProps) {
  const { path, hunks } = props;
  const review = use(Proposed);
  const added = useDrafts(review).filter(({ number }) => number === 0);
  const all = useMemo(() => hunks.flatMap((hunk) => hunk.lines), [hunks]);
  const placed = [...review.findings, ...added]
    .filter((comment) => comment.path === path && !isAdrift(comment, review))
    .map((comment) => ({
      id: String(comment.number),
      lines: linesAt(comment, all),
      node: (
        <div key={comment.number} className="bg-canvas p-2">
          <Comment comment={comment} />
        </div>
      ),
    }));
  const editable = review.state === "ready";
  return (
    <>
      {/* A large patch is not read until it is asked for, and its comments should show meanwhile. */}
      {placed.map(({ lines, node }) => !lines && node)}
      <Patch
        {...props}
        notes={placed.flatMap(({ lines, ...note }) => (lines ? { ...note, lines } : []))}
        onPick={editable ? (lines) => pick(review, { path, ...spanOf(lines) }).catch(report) : undefined}
      />
    </>
  );
}

function Mark({ row }: { row: Row }) {
  const found = use(Proposed).findings.filter(({ path, outdated }) => path === row.path && !outdated).length;
  if (found === 0) return null;
  return (
    <span role="img" aria-label={count(found, "comment")} className="flex items-center gap-0.5 text-xs text-accent-ink">
      <MessageSquare className="size-3" />
      {found}
    </span>
  );
}
