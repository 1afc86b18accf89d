import { Diff, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Line } from "../changes/diff/hunks";
import { draftFor, newKey } from "../composer/draft";
import { revealed } from "../transcript/text";
import { IconButton } from "../ui/Button";
import { Tag } from "../ui/Tag";
import { offerUndo, report } from "../ui/toast";
import { change, editPending, usePending, usePull } from "./data";
import { spanText } from "./place";
import { Prose } from "./Prose";
import { short, type DiffPlace, type PendingComment } from "./types";
import { usePullView, type Unsent } from "./view";
import { onlyConversation, Writer, type Send } from "./Writer";
import { addTo, beginWriting, useWriting } from "./writing";

/** Sets a card off from the lines of a diff. */
export function Inset({ children }: { children: ReactNode }) {
  return <div className="bg-canvas p-2 font-sans text-base/[1.54] *:max-w-180">{children}</div>;
}

const isWritten = ({ id }: Unsent) => draftFor(id).store.getState().text !== "";

/** Opens a comment at a place. Any that was opened and left empty goes, as when a Shift-click widens it. */
function reopen(one: Unsent) {
  beginWriting(one.id);
  usePullView.setState(({ unsent }) => ({ unsent: [...unsent.filter(isWritten), one] }));
}

export const beginAt = (pull: string, head: string, place: DiffPlace) =>
  reopen({ id: `pull.${newKey()}`, pull, head, place });

/** Adds the lines to a draft as a block that GitHub offers to commit, once they are edited. */
function suggest(name: string, lines: Line[]) {
  const code = lines.map(({ text }) => text).join("\n");
  const fence = "`".repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  addTo(name, `${fence}suggestion\n${code}\n${fence}\n`);
}

/** A comment that is being written on the diff. */
export function UnsentCard({ unsent, lines }: { unsent: Unsent; lines?: Line[] }) {
  const { pull: shown, seen } = usePull();
  const { id, pull, head, place } = unsent;
  const begun = Boolean(usePending(shown).data?.comments.length);
  const hold: Send = {
    label: begun ? "Add to the review" : "Start a review",
    run: ({ text }) => editPending({ pull, save: [{ id, ...place, head, body: text }] }),
  };
  const post: Send = {
    label: "Comment now",
    run: ({ text, key }) => change("pull.comment", { pull, place, head, body: text, key }),
  };
  return (
    <Inset>
      <div role="group" aria-label={`New comment: ${spanText(place)}`} className="card p-2.5 pt-2">
        <p className="mb-1.5 pl-0.5 text-sm wrap-anywhere text-muted">
          {spanText(place)}
          {head !== seen && ` of ${revealed(place.path)}, as of ${short(head)}`}
        </p>
        <Writer
          name={id}
          label="Comment on the diff"
          tools={
            lines &&
            !place.old && <IconButton label="Suggest a change" icon={Diff} onClick={() => suggest(id, lines)} />
          }
          cannotAttach={onlyConversation}
          // A review cannot hold a comment on a whole file.
          ways={place.line ? [hold, post] : [post]}
          onClose={() => usePullView.setState((view) => ({ unsent: view.unsent.filter((one) => one.id !== id) }))}
          onReopen={() => reopen(unsent)}
        />
      </div>
    </Inset>
  );
}

/** A comment of the review that is not submitted yet. */
export function PendingCard({ comment, named }: { comment: PendingComment; named?: boolean }) {
  const pull = usePull().pull.url;
  const editing = useWriting(`${pull}.pending.${comment.id}`);
  const save = (body: string) => editPending({ pull, save: [{ ...comment, body }] });
  async function remove() {
    await editPending({ pull, remove: [comment.id] });
    offerUndo("Deleted the comment", () => save(comment.body));
  }
  return (
    <div role="group" aria-label={`Pending comment: ${spanText(comment)}`} className="card shrink-0 px-3 pt-1 pb-2.5">
      <div className="-mr-2 flex h-7 items-center">
        <span className="mr-auto flex min-w-0 items-center gap-2 text-sm whitespace-nowrap text-muted">
          {named && <span className="truncate font-medium text-ink">{revealed(comment.path)}</span>}
          {spanText(comment)}
          {!named && <Tag title="Only you see it until you submit the review.">Pending</Tag>}
          {comment.outdated && <Tag title="Its lines have changed, so it will be posted in the summary.">Outdated</Tag>}
        </span>
        {!editing.open && <IconButton label="Edit comment" icon={Pencil} onClick={() => editing.begin(comment.body)} />}
        <IconButton label="Delete comment" icon={Trash2} onClick={() => remove().catch(report)} />
      </div>
      {editing.open ? (
        <Writer
          {...editing.props}
          label="Edit the comment"
          cannotAttach={onlyConversation}
          ways={[{ label: "Save", run: ({ text }) => save(text) }]}
        />
      ) : (
        <Prose text={comment.body} />
      )}
    </div>
  );
}
