import { useMutation } from "@tanstack/react-query";
import { ChevronRight, Trash2 } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { useShallow } from "zustand/react/shallow";
import type { Thread } from "../../api/types";
import { draftFor } from "../../composer/draft";
import { targetOf } from "../../tabs/selected";
import { Button, IconButton } from "../../ui/Button";
import { baseName, count } from "../../ui/format";
import { report } from "../../ui/toast";
import { placeOf, type FolderRef } from "../types";
import { deleteComments } from "./Card";
import { isWritten, sendComments, useComments } from "./comments";

/** Every comment that waits, whichever diff it was written on, and the button that sends them. */
export function Outbox({ thread, at, onSent }: { thread: Thread; at: FolderRef; onSent(): void }) {
  const place = placeOf(at);
  const comments = useComments(useShallow(({ all }) => all.filter((one) => one.place === place && isWritten(one))));
  const draft = draftFor(`review.${place}`);
  const note = useStore(draft.store, ({ text }) => text);
  const [listed, setListed] = useState(false);
  const send = useMutation({
    mutationFn: () => draft.send(({ text }) => sendComments(at, targetOf(thread).tab, comments, text.trim())),
    onSuccess: onSent,
    onError: report,
  });
  if (comments.length === 0) return null;
  return (
    <div role="group" aria-label="Review" className="shrink-0 border-t border-line bg-sunken">
      {listed && (
        <ul className="max-h-48 overflow-y-auto border-b border-line py-1 pr-2 pl-3.5 text-sm">
          {comments.map((comment) => (
            <li key={comment.id} className="flex items-center gap-2">
              <span title={comment.path} className="max-w-1/2 shrink-0 truncate text-muted">
                {baseName(comment.path) + (comment.line ? `:${comment.line}` : "")}
              </span>
              <span title={comment.text} className="flex-1 truncate">
                {comment.text}
              </span>
              <IconButton label="Delete comment" icon={Trash2} onClick={() => deleteComments([comment])} />
            </li>
          ))}
        </ul>
      )}
      <div className="flex items-center gap-2 p-2">
        <Button look="quiet" aria-expanded={listed} className="px-1.5!" onClick={() => setListed(!listed)}>
          <ChevronRight className={`size-3 ${listed ? "-rotate-90" : ""}`} />
          {count(comments.length, "comment")}
        </Button>
        <input
          aria-label="Note with the comments"
          placeholder="Add a note"
          value={note}
          onChange={({ target }) => draft.edit(target.value)}
          className="field h-7 min-w-0"
        />
        <Button look="primary" disabled={send.isPending} onClick={() => send.mutate()}>
          Send to agent
        </Button>
      </div>
    </div>
  );
}
