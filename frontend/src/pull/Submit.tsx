import { Dialog } from "@base-ui/react/dialog";
import { Trash2, X } from "lucide-react";
import { useEffect, useState } from "react";
import { call } from "../api/client";
import { draftFor } from "../composer/draft";
import { Button, IconButton } from "../ui/Button";
import { Failed, Loading } from "../ui/Empty";
import { count } from "../ui/format";
import { closeModal, Modal } from "../ui/Modal";
import { offerUndo, report, toasts } from "../ui/toast";
import { change, editPending, reread, usePending, usePull } from "./data";
import { PendingCard } from "./Notes";
import { nameOf, type PendingReview } from "./types";
import { VerdictPicker, type Verdict } from "./VerdictPicker";
import { onlyConversation, Writer, type Send } from "./Writer";
import { beginWriting } from "./writing";

/** The review that the owner writes by hand: its comments so far, a summary and a verdict. */
export function Submit() {
  const { pull } = usePull();
  const { data, error, refetch } = usePending(pull);
  return (
    <Modal
      initialFocus={() => document.querySelector<HTMLElement>("[role=dialog] textarea")}
      className="top-[10%] flex max-h-[84%] max-w-150 flex-col gap-3 overflow-y-auto p-5"
    >
      <div className="-mt-1 -mr-2 flex items-center justify-between">
        <Dialog.Title className="text-lg font-semibold wrap-anywhere">Review {nameOf(pull.id)}</Dialog.Title>
        <Dialog.Close render={<IconButton label="Keep for later" icon={X} />} />
      </div>
      {data ? (
        <Form pending={data} />
      ) : error ? (
        <Failed title="The review did not load" message={error.message} retry={refetch} />
      ) : (
        <Loading label="Opening…" />
      )}
    </Modal>
  );
}

function Form({ pending }: { pending: PendingReview }) {
  const {
    pull: { url: pull, mine },
    seen,
  } = usePull();
  const name = `${pull}.review`;
  const [kept] = useState(pending.body);
  useEffect(() => beginWriting(name, kept), [name, kept]);
  const [chosen, setChosen] = useState(pending.verdict);
  const verdict = mine ? "comment" : chosen;
  const { comments } = pending;
  function choose(verdict: Verdict) {
    setChosen(verdict);
    editPending({ pull, verdict }).catch(report);
  }
  const submit: Send = {
    label: "Submit review",
    async run({ text, key }) {
      await change("pull.pending.submit", { pull, body: text, verdict, head: seen, key });
      closeModal();
      toasts.add({ title: "Submitted the review" });
    },
  };
  return (
    <>
      {pending.unsure && (
        <p role="status" className="rounded-lg bg-accent-wash px-3 py-2">
          GitHub did not confirm this review. Submitting again posts it only if it is not there.
        </p>
      )}
      <Writer
        name={name}
        label="Summarize the review"
        mayBeEmpty={verdict === "approve" || comments.length > 0}
        cannotAttach={onlyConversation}
        ways={[submit]}
      >
        <VerdictPicker value={verdict} mine={mine} onChange={choose} />
      </Writer>
      {comments.length > 0 && (
        <div className="flex items-center justify-between border-t border-line pt-3">
          <h3 className="font-semibold">{count(comments.length, "pending comment")}</h3>
          <Button look="quiet" className="-mr-2" onClick={() => discard(pull, name).catch(report)}>
            <Trash2 /> Discard the review
          </Button>
        </div>
      )}
      {comments.map((comment) => (
        <PendingCard key={comment.id} comment={comment} named />
      ))}
    </>
  );
}

async function discard(pull: string, name: string) {
  const { comments, verdict, body } = await call("pull.pending.discard", { pull });
  const draft = draftFor(name);
  const { text } = draft.store.getState();
  draft.clear();
  closeModal();
  offerUndo("Discarded the review", () => editPending({ pull, save: comments, verdict, body: text || body }));
  await reread();
}
