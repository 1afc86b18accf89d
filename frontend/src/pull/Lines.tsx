import { Fragment, useMemo, type ReactNode } from "react";
import { Patch, type PatchProps } from "../changes/diff/Patch";
import { usePending, usePull } from "./data";
import { Discussion } from "./Discussion";
import { beginAt, Inset, PendingCard, UnsentCard } from "./Notes";
import { inOneHunk, linesAt, spanOf, type Span } from "./place";
import { usePullView } from "./view";

/** A file's lines, with what is said about them underneath. What has lost its lines goes on top. */
export function Lines(props: PatchProps) {
  const { path, hunks } = props;
  const { pull, seen } = usePull();
  const pending = usePending(pull).data?.comments ?? [];
  const unsent = usePullView((view) => view.unsent);
  const all = useMemo(() => hunks.flatMap((hunk) => hunk.lines), [hunks]);
  const here = (one: { path: string }) => one.path === path;
  // The daemon numbers comments by the latest head.
  const find = (one: Span & { outdated?: boolean }) =>
    one.outdated || seen !== pull.head.commit ? undefined : linesAt(one, all);
  const notes: { id: string; lines: ReturnType<typeof find>; node: ReactNode }[] = [
    ...pull.threads.filter(here).map((thread) => {
      const lines = find(thread);
      const node = (
        <Inset>
          <Discussion thread={thread} where={lines ? "lines" : "file"} />
        </Inset>
      );
      return { id: `thread.${thread.id}`, lines: thread.resolved ? lines?.slice(-1) : lines, node };
    }),
    ...pending.filter(here).map((comment) => ({
      id: `pending.${comment.id}`,
      lines: find(comment),
      node: (
        <Inset>
          <PendingCard comment={comment} />
        </Inset>
      ),
    })),
    ...unsent
      .filter((one) => one.pull === pull.url && one.head === seen && here(one.place))
      .map((one) => {
        const lines = linesAt(one.place, all);
        return { id: one.id, lines, node: <UnsentCard unsent={one} lines={lines} /> };
      }),
  ];
  return (
    <>
      {notes.map(({ id, lines, node }) => !lines && <Fragment key={id}>{node}</Fragment>)}
      <Patch
        {...props}
        notes={notes.flatMap(({ lines, ...note }) => (lines ? { ...note, lines } : []))}
        onPick={(lines) => beginAt(pull.url, seen, { path, ...spanOf(inOneHunk(lines, hunks)) })}
      />
    </>
  );
}
