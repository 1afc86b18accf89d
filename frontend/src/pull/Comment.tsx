import { Copy, Link, Pencil, Quote, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { copyText } from "../api/desktop";
import { grouped, MoreMenu, type Action } from "../ui/Menu";
import { Ask, showModal } from "../ui/Modal";
import { Tag } from "../ui/Tag";
import { change, usePull } from "./data";
import { Avatar, When } from "./parts";
import { Prose } from "./Prose";
import { ReactionMenu, Reactions } from "./Reactions";
import type { PullComment, PullUser } from "./types";
import { onlyConversation, Writer } from "./Writer";
import { addTo, useWriting } from "./writing";

export function Byline({
  user,
  time,
  did,
  children,
}: {
  user: PullUser;
  time: string;
  did?: ReactNode;
  children?: ReactNode;
}) {
  const { pull } = usePull();
  return (
    <div className="-mr-1.5 flex min-h-7 items-center gap-2">
      <Avatar host={pull.id.repo.host} user={user} />
      <div className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-1.5">
        <span className="truncate font-semibold">{user.login}</span>
        {user.bot && <Tag>Bot</Tag>}
        {did}
        <When time={time} />
      </div>
      <div className="flex">{children}</div>
    </div>
  );
}

interface Props {
  comment: PullComment;
  /** What its author did, such as approve. */
  did?: ReactNode;
  /** The draft that a quote of it goes into. */
  reply: string;
  onQuote?(): void;
}

/** A comment, or the summary of a review. */
export function Comment({ comment, did, reply, onQuote }: Props) {
  const { pull } = usePull();
  const { id, body, author, mine } = comment;
  const ref = { pull: pull.url, comment: id };
  const editing = useWriting(`${pull.url}.edit.${id.kind}.${id.number}`);
  function quote() {
    addTo(reply, `${body.trim().replace(/^/gm, "> ")}\n\n`);
    onQuote?.();
  }
  const remove = (
    <Ask
      title="Delete this comment?"
      description="GitHub cannot bring it back."
      confirm="Delete"
      danger
      submit={() => change("pull.comment.delete", ref)}
    />
  );
  // GitHub has no reactions on a review, and never deletes one.
  const plain = id.kind !== "review";
  const own: Action[] = [
    { label: "Edit", icon: Pencil, run: () => editing.begin(body) },
    ...(plain ? [{ label: "Delete…", icon: Trash2, danger: true, run: () => showModal(remove) }] : []),
  ];
  const actions = grouped(
    [
      { label: "Quote in a reply", icon: Quote, run: quote },
      { label: "Copy link", icon: Link, run: () => copyText(comment.url) },
      { label: "Copy Markdown", icon: Copy, run: () => copyText(body) },
    ],
    mine ? own : [],
  );
  return (
    <article
      aria-label={`${plain ? "Comment" : "Review"} by ${author.login}`}
      className="flex flex-col gap-1 px-3.5 py-2"
    >
      <Byline
        user={author}
        time={comment.time}
        did={did ?? (comment.edited && <span className="text-sm text-muted">edited ·</span>)}
      >
        {plain && <ReactionMenu comment={comment} />}
        {body && <MoreMenu label="Comment actions" actions={actions} />}
      </Byline>
      <div className="flex flex-col gap-2 pb-1 pl-7 empty:hidden">
        {editing.open ? (
          <Writer
            {...editing.props}
            label="Edit the comment"
            cannotAttach={onlyConversation}
            ways={[{ label: "Save", run: ({ text }) => change("pull.comment.edit", { ...ref, body: text }) }]}
          />
        ) : (
          body && <Prose text={body} />
        )}
        <Reactions comment={comment} />
      </div>
    </article>
  );
}
