import { Pencil, Trash2 } from "lucide-react";
import { useLayoutEffect, useRef, type KeyboardEvent } from "react";
import { composing, sends } from "../../composer/keys";
import { revealed } from "../../transcript/text";
import { Button, IconButton } from "../../ui/Button";
import { Tag } from "../../ui/Tag";
import { offerUndo } from "../../ui/toast";
import { whereText } from "./anchor";
import { editComment, isWritten, openComment, removeComments, restoreComments, typing, type Comment } from "./comments";

export function deleteComments(comments: Comment[]) {
  removeComments(comments);
  const title = comments.length === 1 ? "Deleted the comment" : `Deleted ${comments.length} comments`;
  if (comments.some(isWritten)) offerUndo(title, async () => restoreComments(comments));
}

/** A comment in the diff. An adrift one has lost its lines, so it shows them as they were. */
export function Card({ comment, adrift }: { comment: Comment; adrift?: boolean }) {
  const where = whereText(comment);
  return (
    <div role="group" aria-label={`Comment: ${where}`} className="bg-canvas p-2 font-sans text-base/[1.54]">
      <div className="max-w-160 rounded-lg bg-raised px-3 pt-1 pb-2.5 shadow-control">
        <div className="-mr-2 flex h-7 items-center">
          <span className="mr-auto flex items-center gap-2 text-sm text-muted">
            {where}
            {adrift && <Tag title="These lines are not in this diff.">Outdated</Tag>}
          </span>
          {!comment.editing && (
            <IconButton label="Edit comment" icon={Pencil} onClick={() => openComment(comment.id)} />
          )}
          <IconButton label="Delete comment" icon={Trash2} onClick={() => deleteComments([comment])} />
        </div>
        {adrift && (
          <pre className="mb-2 line-clamp-4 border-l-2 border-line pl-2 text-sm whitespace-pre-wrap text-muted">
            {revealed(comment.quote ?? "")}
          </pre>
        )}
        {comment.editing ? (
          <Field comment={comment} />
        ) : (
          <p className="whitespace-pre-wrap wrap-anywhere">{comment.text}</p>
        )}
      </div>
    </div>
  );
}

function Field({ comment }: { comment: Comment }) {
  const { id, text } = comment;
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    const element = field.current;
    if (!element || typing.id !== id || !(typing.asked || document.activeElement === document.body)) return;
    const caret = typing.caret ?? element.value.length;
    element.focus({ preventScroll: !typing.asked });
    element.setSelectionRange(caret, caret);
    Object.assign(typing, { id, asked: false });
  }, [id]);
  function finish() {
    // The keyboard goes back to the line, so that the review can go on from there.
    const card = field.current?.closest("[role=group]");
    const line = card?.previousElementSibling?.querySelector<HTMLElement>("button.diff-gutter");
    (line ?? card?.closest("section")?.querySelector("button"))?.focus({ preventScroll: true });
    if (isWritten(comment)) editComment(id, { editing: false });
    else removeComments([comment]);
  }
  function onKeyDown(event: KeyboardEvent) {
    if (!sends(event.nativeEvent) && (event.key !== "Escape" || composing(event.nativeEvent))) return;
    event.preventDefault();
    finish();
  }
  return (
    <div className="flex items-end gap-2">
      <textarea
        ref={field}
        aria-label="Comment"
        placeholder="What should change here?"
        rows={Math.min(10, Math.max(2, text.split("\n").length))}
        value={text}
        onChange={({ target }) => editComment(id, { text: target.value })}
        onSelect={({ currentTarget }) => Object.assign(typing, { id, caret: currentTarget.selectionStart })}
        onBlur={() => typing.id === id && delete typing.id}
        onKeyDown={onKeyDown}
        className="field h-auto min-w-0 resize-none py-1.5"
      />
      <Button onClick={finish}>Done</Button>
    </div>
  );
}
