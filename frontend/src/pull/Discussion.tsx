import { useMutation } from "@tanstack/react-query";
import { Check, ChevronRight, FileDiff, Reply, RotateCcw } from "lucide-react";
import { useMemo, useState } from "react";
import { parsePatch } from "../changes/diff/hunks";
import { Patch } from "../changes/diff/Patch";
import { revealed } from "../transcript/text";
import { Button, IconButton } from "../ui/Button";
import { Spinner } from "../ui/Empty";
import { count } from "../ui/format";
import { Tag } from "../ui/Tag";
import { report } from "../ui/toast";
import { Comment } from "./Comment";
import { change, usePull } from "./data";
import { spanText } from "./place";
import type { PullThread } from "./types";
import { onlyConversation, Writer } from "./Writer";
import { useWriting } from "./writing";

interface Props {
  thread: PullThread;
  /** In the timeline it names its file. Away from its lines it quotes them. */
  where: "timeline" | "file" | "lines";
}

/** A thread of comments on the diff. A resolved one is folded. */
export function Discussion({ thread, where }: Props) {
  const { pull, go } = usePull();
  const { id, path, comments, resolved = false } = thread;
  const reply = useWriting(`${pull.url}.reply.${id}`);
  const [chosen, setChosen] = useState<{ open: boolean; resolved: boolean }>();
  const open = chosen?.resolved === resolved ? chosen.open : !resolved || reply.open;
  const resolve = useMutation({
    mutationFn: () => change("pull.resolve", { pull: pull.url, id, reopen: resolved }),
    onError: report,
  });
  const post = {
    label: "Reply",
    run: ({ text, key }: { text: string; key: string }) =>
      change("pull.comment", { pull: pull.url, replyTo: id, body: text, key }),
  };
  return (
    <div role="group" aria-label={`Discussion of ${path}, ${spanText(thread)}`} className="card overflow-hidden">
      <div className="flex h-8.5 items-center pr-1 text-sm">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setChosen({ open: !open, resolved })}
          className="flex h-full min-w-0 flex-1 items-center gap-2 rounded-xl px-3 text-left -outline-offset-2"
        >
          <ChevronRight className={`size-3 text-muted ${open ? "rotate-90" : ""}`} />
          {where === "timeline" && <span className="truncate font-medium">{revealed(path)}</span>}
          <span className="shrink-0 text-muted">{spanText(thread)}</span>
          {thread.outdated && <Tag title="These lines have changed since.">Outdated</Tag>}
          {resolved && <Tag>Resolved</Tag>}
          {!open && <span className="truncate text-muted">{count(comments.length, "comment")}</span>}
        </button>
        {where === "timeline" && !thread.outdated && (
          <IconButton label="Show in the diff" icon={FileDiff} onClick={() => go("files", { path })} />
        )}
      </div>
      {open && (
        <div className="border-t border-line">
          {where !== "lines" && thread.line > 0 && <Quoted thread={thread} />}
          {comments.map((comment) => (
            <Comment key={comment.id.number} comment={comment} reply={reply.props.name} onQuote={reply.begin} />
          ))}
          <div className="border-t border-line p-2">
            {reply.open ? (
              <Writer {...reply.props} label="Write a reply" cannotAttach={onlyConversation} ways={[post]} />
            ) : (
              <div className="flex justify-between">
                <Button look="quiet" onClick={() => reply.begin()}>
                  <Reply /> Reply…
                </Button>
                <Button look="quiet" disabled={resolve.isPending} onClick={() => resolve.mutate()}>
                  {resolve.isPending ? <Spinner /> : resolved ? <RotateCcw /> : <Check />}
                  {resolved ? "Unresolve" : "Resolve"}
                </Button>
              </div>
            )}
          </div>
        </div>
      )}
    </div>
  );
}

const contextLines = 4;

/** The end of the hunk that its first writer saw. */
function Quoted({ thread: { path, hunk = "", line, startLine } }: { thread: PullThread }) {
  const hunks = useMemo(() => {
    const shown = Math.max(contextLines, line - (startLine || line) + 1);
    return parsePatch(hunk)
      .slice(-1)
      .map((whole) => ({ ...whole, skipped: 0, lines: whole.lines.slice(-shown) }));
  }, [hunk, line, startLine]);
  return (
    <div className="border-b border-line bg-canvas empty:hidden">
      {hunks.length > 0 && <Patch path={path} hunks={hunks} split={false} />}
    </div>
  );
}
