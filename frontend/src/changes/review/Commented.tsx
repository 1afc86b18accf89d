import { use, useEffect, useMemo } from "react";
import { useShallow } from "zustand/react/shallow";
import { Patch, type PatchProps } from "../diff/Patch";
import { Shown } from "../files";
import { placeOf } from "../types";
import { anchorOf, locate } from "./anchor";
import { Card } from "./Card";
import { beginComment, editComment, useComments } from "./comments";

/** A file's lines, with its comments under the lines that they are about. */
export function Commented(props: PatchProps) {
  const { path, hunks } = props;
  const query = use(Shown);
  const comments = useComments(
    useShallow(({ all }) => all.filter((comment) => comment.path === path && comment.place === placeOf(query))),
  );
  const placed = useMemo(() => {
    const lines = hunks.flatMap((hunk) => hunk.lines);
    return comments.map((comment) => ({
      comment,
      lines: locate(comment, lines),
      own: comment.scope === query.scope && comment.commit === query.commit,
    }));
  }, [comments, hunks, query]);
  // The agent should be told where the lines are now.
  useEffect(() => {
    for (const { comment, lines, own } of placed) {
      const now = own && lines && anchorOf(lines);
      if (now && now.line !== comment.line) editComment(comment.id, now);
    }
  }, [placed]);
  return (
    <>
      {placed.map(
        ({ comment, lines, own }) =>
          !lines && own && <Card key={comment.id} comment={comment} adrift={Boolean(comment.line)} />,
      )}
      <Patch
        {...props}
        notes={placed.flatMap(({ comment, lines }) =>
          lines ? { id: comment.id, lines, node: <Card comment={comment} /> } : [],
        )}
        onPick={(lines) => beginComment(query, path, anchorOf(lines))}
      />
    </>
  );
}
