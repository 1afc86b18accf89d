import { useMutation } from "@tanstack/react-query";
import { LocateFixed, Pencil, Trash2 } from "lucide-react";
import { use, useEffect, useRef, type KeyboardEvent } from "react";
import { composing } from "../../composer/keys";
import { spanText } from "../../pull/place";
import { Button, IconButton } from "../../ui/Button";
import { Select } from "../../ui/Select";
import { Tag } from "../../ui/Tag";
import { offerUndo, report } from "../../ui/toast";
import { ClaimText, PriorityTag } from "../marks";
import { ayes, Reasons } from "../run/Votes";
import type { Finding, Priority } from "../types";
import { change } from "../useReview";
import { placeText, priorities } from "../words";
import { closeDraft, drop, editFinding, isAdrift, keepDraft, Proposed, useDesk, useDrafts, type Draft } from "./desk";

/** One comment of the proposal, to read or to write. */
export function Comment({ comment }: { comment: Finding | Draft }) {
  const review = use(Proposed);
  const { number } = comment;
  const draft = useDrafts(review).find((one) => one.number === number);
  const sought = useDesk((desk) => desk.sought === number);
  const card = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = card.current;
    if (!sought || !element) return;
    // The diff has yet to finish its own scroll to the file.
    const frame = requestAnimationFrame(() => {
      element.scrollIntoView({ block: "center" });
      (element.querySelector("textarea") ?? element).focus({ preventScroll: true });
      useDesk.setState({ sought: undefined });
    });
    return () => cancelAnimationFrame(frame);
  }, [sought]);
  return (
    <div
      ref={card}
      role="group"
      tabIndex={-1}
      aria-label={number ? `Comment: ${comment.title || placeText(comment)}` : "New comment"}
      data-comment={number}
      className="@container flex max-w-160 flex-col gap-2 rounded-lg bg-raised px-3 pt-2 pb-3 font-sans text-base/[1.54] shadow-control"
    >
      {draft ? <Form draft={draft} comment={comment} /> : <Written finding={comment} />}
    </div>
  );
}

function Written({ finding }: { finding: Finding }) {
  const review = use(Proposed);
  const { id, state, team } = review;
  const { number, priority, title, moved, outdated, votes, from } = finding;
  return (
    <>
      <div className="flex items-start gap-2">
        <p className="min-w-0 flex-1 pt-1 font-semibold wrap-anywhere">
          <PriorityTag priority={priority} /> <span className="ml-0.5">{title}</span>
        </p>
        {state === "ready" && (
          <span className="-mr-1.5 flex">
            <IconButton label="Edit comment" icon={Pencil} onClick={() => editFinding(id, finding)} />
            <IconButton
              label="Move to other lines"
              icon={LocateFixed}
              onClick={() => useDesk.setState({ placing: number })}
            />
            <IconButton label="Drop comment" icon={Trash2} onClick={() => drop(id, number).catch(report)} />
          </span>
        )}
      </div>
      <ClaimText claim={finding} />
      <p className="flex flex-wrap items-center gap-x-2 text-sm wrap-anywhere text-muted">
        {outdated ? `Was at ${placeText(finding)}` : spanText(finding)}
        {moved && !outdated && <Tag title="It followed its lines when the branch moved.">Moved</Tag>}
        {!from?.length && team.length > 0 && <Tag>Yours</Tag>}
      </p>
      {votes && (
        <details className="-mt-1.5 text-sm">
          <summary className="cursor-default text-muted">{`${ayes(finding)} of ${team.length} agree`}</summary>
          <div className="mt-1.5">
            <Reasons review={review} finding={finding} />
          </div>
        </details>
      )}
    </>
  );
}

const area = "field h-auto resize-y py-1.5";
const rowsFor = (text: string, least: number) =>
  Math.min(14, Math.max(least, text.split("\n").length + Math.floor(text.length / 70)));

function Form({ draft, comment }: { draft: Draft; comment: Finding | Draft }) {
  const review = use(Proposed);
  const { id } = review;
  const { number, priority, title, body, evidence, path, line, startLine, old } = draft;
  const set = (edit: Partial<Draft>) => keepDraft(id, { ...draft, ...edit });
  const unplaced = number === 0 && isAdrift(draft, review);
  const save = useMutation({
    async mutationFn() {
      const place = number ? undefined : { path, line, startLine, old };
      const saved = await change("review.edit", { id, finding: { number, priority, title, body, evidence, place } });
      close(number || Math.max(...saved.findings.map((finding) => finding.number)));
    },
  });
  const blocked = save.isPending || unplaced || !(title + body).trim();
  /** The keyboard goes to the comment that takes the form's place. */
  function close(next: number) {
    closeDraft(id, number);
    if (next) useDesk.setState({ sought: next });
  }
  function cancel() {
    const typed = number ? title + body + evidence !== comment.title + comment.body + comment.evidence : title + body;
    close(number);
    if (typed) offerUndo("Discarded what you typed", async () => keepDraft(id, draft));
  }
  function onKeyDown(event: KeyboardEvent) {
    if (composing(event.nativeEvent)) return;
    if (event.key === "Escape") cancel();
    if (event.key === "Enter" && (event.metaKey || event.ctrlKey) && !blocked) save.mutate();
  }
  return (
    <fieldset disabled={save.isPending} onKeyDown={onKeyDown} className="flex min-w-0 flex-col gap-2 pt-1">
      <div className="flex gap-2 @max-xs:flex-col">
        <Select
          aria-label="Priority"
          className="shrink-0"
          value={priority}
          onChange={({ target }) => set({ priority: target.value as Priority })}
        >
          {Object.entries(priorities).map(([value, label]) => (
            <option key={value} value={value}>{`${value} ${label}`}</option>
          ))}
        </Select>
        <input
          aria-label="Title"
          placeholder="Title"
          value={title}
          onChange={({ target }) => set({ title: target.value })}
          className="field h-7 min-w-0 narrow:h-8"
        />
      </div>
      <textarea
        aria-label="Comment"
        placeholder="What is wrong, and what would fix it?"
        rows={rowsFor(body, 3)}
        value={body}
        onChange={({ target }) => set({ body: target.value })}
        className={area}
      />
      {number > 0 && (
        <textarea
          aria-label="Evidence"
          placeholder="Evidence"
          rows={rowsFor(evidence, 1)}
          value={evidence}
          onChange={({ target }) => set({ evidence: target.value })}
          className={area}
        />
      )}
      {save.error && (
        <p role="alert" className="wrap-anywhere text-danger">
          {save.error.message}
        </p>
      )}
      <div className="flex items-center gap-1.5">
        <span className="mr-auto text-sm text-muted">
          {unplaced ? "The branch has moved. Pick its lines again." : spanText(comment)}
        </span>
        <Button look="quiet" onClick={cancel}>
          Cancel
        </Button>
        <Button disabled={blocked} onClick={() => save.mutate()}>
          {number ? "Save" : "Add comment"}
        </Button>
      </div>
    </fieldset>
  );
}
