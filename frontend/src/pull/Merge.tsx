import { Dialog } from "@base-ui/react/dialog";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useStore } from "zustand";
import { draftFor } from "../composer/draft";
import { Button } from "../ui/Button";
import { Spinner } from "../ui/Empty";
import { count } from "../ui/format";
import { closeModal, Modal } from "../ui/Modal";
import { Segments } from "../ui/Segments";
import { report, toasts } from "../ui/toast";
import { change } from "./data";
import { Facts } from "./Facts";
import { nameOf, short, type Pull } from "./types";

const methods = {
  merge: ["Merge commit", "Merge"],
  squash: ["Squash", "Squash and merge"],
  rebase: ["Rebase", "Rebase and merge"],
} as const;

/** Merges the head that the owner saw, and no later one. */
export function Merge({ pull, head }: { pull: Pull; head: string }) {
  const { url, id, allows } = pull;
  const slot = `osmia.merge.${id.repo.host}/${id.repo.owner}/${id.repo.name}`;
  const [method, setMethod] = useState(
    () => allows.methods.find((one) => one === localStorage.getItem(slot)) ?? allows.methods[0] ?? "merge",
  );
  const draft = draftFor(`${url}.merge`);
  const text = useStore(draft.store, ({ text }) => text);
  const merging = useMutation({
    async mutationFn() {
      const [title, ...rest] = method === "rebase" ? [] : text.trim().split("\n");
      await change("pull.merge", { pull: url, head, method, title, message: rest.join("\n").trim() });
      localStorage.setItem(slot, method);
      draft.clear();
      toasts.add({ title: `Merged ${nameOf(id)}` });
    },
  });
  // If the dialog is closed meanwhile, a failure must still be told.
  function go() {
    let shown = false;
    merging
      .mutateAsync(undefined, { onSuccess: closeModal, onError: () => (shown = true) })
      .catch((error) => shown || report(error));
  }
  return (
    <Modal className="top-[14%] flex max-h-[80%] max-w-130 flex-col gap-4 overflow-y-auto p-5">
      <div>
        <Dialog.Title className="text-lg font-semibold wrap-anywhere">Merge “{pull.title}”?</Dialog.Title>
        <Dialog.Description className="mt-1 wrap-anywhere text-muted">
          {count(pull.commits, "commit")} up to {short(head)}, from {pull.head.branch} into {pull.base.branch}.
        </Dialog.Description>
      </div>
      <Facts pull={pull} />
      {allows.methods.length > 1 && (
        <Segments
          label="Method"
          value={method}
          choices={allows.methods.map((value) => ({ value, label: methods[value][0] }))}
          onChange={(chosen) => setMethod(chosen)}
        />
      )}
      {method !== "rebase" && (
        <textarea
          aria-label="Commit message"
          placeholder="Commit message. Leave it empty for GitHub's own."
          value={text}
          onChange={({ target }) => draft.edit(target.value)}
          className="field h-24 shrink-0 resize-none py-2"
        />
      )}
      {merging.error && (
        <p role="alert" className="wrap-anywhere text-danger">
          {merging.error.message}
        </p>
      )}
      <div className="flex justify-end gap-2">
        <Dialog.Close render={<Button />}>{merging.isPending ? "Close" : "Cancel"}</Dialog.Close>
        <Button look="primary" disabled={merging.isPending} onClick={go}>
          {merging.isPending && <Spinner />}
          {methods[method][1]}
        </Button>
      </div>
    </Modal>
  );
}
