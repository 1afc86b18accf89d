import { Dialog } from "@base-ui/react/dialog";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Info } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import { changed } from "../changes/live";
import { draftFor } from "../composer/draft";
import { focusComposer } from "../composer/useField";
import { Button } from "../ui/Button";
import { Failed, Loading } from "../ui/Empty";
import { count, sentence } from "../ui/format";
import { closeModal, Modal } from "../ui/Modal";
import { report } from "../ui/toast";
import { Files } from "./Files";
import { fullPath, type Plan, type PlanFile, type Point } from "./types";

export function RewindDialog({ point, verb }: { point: Point; verb: string }) {
  const preview = useQuery({
    queryKey: ["rewind.preview", point],
    queryFn: () => call("rewind.preview", point),
    gcTime: 0,
  });
  return (
    <Modal className="top-[10%] flex max-h-[80%] max-w-160 flex-col">
      <Dialog.Title className="px-5 pt-5 text-lg font-semibold">
        {verb === "Rewind" ? "Rewind to just before this prompt" : `${verb} the rewind`}
      </Dialog.Title>
      {preview.error ? (
        <Failed title="Not possible right now" message={sentence(preview.error.message)} retry={preview.refetch} />
      ) : preview.data ? (
        <Preview point={point} verb={verb} plan={preview.data} lookAgain={preview.refetch} />
      ) : (
        <Loading label="Comparing the files…" />
      )}
    </Modal>
  );
}

function Preview({ point, verb, plan, lookAgain }: { point: Point; verb: string; plan: Plan; lookAgain(): unknown }) {
  // Whether to keep a file, where the owner has said.
  const [choices, setChoices] = useState<Record<string, boolean>>({});
  const files = plan.files.map((file) => ({ ...file, kept: choices[fullPath(file)] ?? file.kept }));
  const chosen = (keep: boolean) => plan.files.map(fullPath).filter((path) => choices[path] === keep);
  const run = useMutation({
    mutationFn: () =>
      call("rewind.run", {
        ...point,
        ...(plan.noFiles ? { keepFiles: true } : { version: plan.version, keep: chosen(true), revert: chosen(false) }),
      }),
    onSuccess: (done) => finish(point, done),
    onError: () => void lookAgain(),
  });
  const choose = (some: PlanFile[], keep: boolean) =>
    setChoices({ ...choices, ...Object.fromEntries(some.map((file) => [fullPath(file), keep])) });
  const notes = [
    ...(plan.noFiles ? [`The files stay as they are: ${plan.noFiles}.`] : []),
    ...(plan.omitted ? [`The list leaves out ${count(plan.omitted, "more file")}.`] : []),
    ...(plan.notes ?? []),
  ];
  return (
    <>
      <Dialog.Description className="mt-1.5 px-5 text-muted">{summary(plan)}</Dialog.Description>
      {plan.text && (
        <blockquote className="mx-5 mt-3 shrink-0 rounded-xl bg-selected/70 px-3.5 py-2">
          <p className="line-clamp-3 wrap-anywhere whitespace-pre-wrap">{plan.text.slice(0, 1000)}</p>
        </blockquote>
      )}
      {files.length > 0 ? (
        <Files point={point} version={plan.version} files={files} choose={choose} />
      ) : (
        !plan.noFiles && <p className="mt-3 px-5 text-muted">No file changes.</p>
      )}
      {notes.map((note) => (
        <p key={note} className="mt-3 flex gap-2 px-5 text-sm wrap-anywhere text-muted">
          <Info className="mt-px size-3.5" /> {note}
        </p>
      ))}
      {run.error && (
        <p role="alert" className="mt-3 px-5 wrap-anywhere text-danger">
          {sentence(run.error.message)}
        </p>
      )}
      <div className="flex justify-end gap-2 p-5">
        <Dialog.Close render={<Button />}>Cancel</Dialog.Close>
        <Button look="primary" autoFocus disabled={run.isPending} onClick={() => run.mutate()}>
          {plan.noFiles ? `${verb} the conversation only` : verb}
        </Button>
      </div>
    </>
  );
}

function summary({ undo, removed, returned }: Plan) {
  const parts = [
    returned > 0 && `brings back ${count(returned, "prompt")}`,
    removed > 0 && `takes ${count(removed, undo ? "later prompt" : "prompt")} out of the conversation`,
  ].filter(Boolean);
  return `${parts.length > 0 ? `This ${parts.join(" and ")}. ` : ""}You can take it back afterwards.`;
}

/** The prompt goes back into the composer, ahead of whatever was being written there. */
function finish({ tab }: Point, { text, attachments = [], failures }: Plan) {
  const draft = draftFor(tab);
  const now = draft.store.getState();
  if (text && !now.text.includes(text)) draft.edit(now.text ? `${text}\n\n${now.text}` : text);
  draft.setFiles([...attachments.filter(({ id }) => !now.files.some((file) => file.id === id)), ...now.files]);
  if (failures) report(new Error("Some files could not be restored. The log lists them."));
  closeModal();
  focusComposer();
  void changed();
}
