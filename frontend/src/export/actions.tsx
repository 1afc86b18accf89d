import { Dialog } from "@base-ui/react/dialog";
import { useMutation } from "@tanstack/react-query";
import { Braces, ClipboardCopy, Download, FileText, Table } from "lucide-react";
import { call, messageOf, type Input } from "../api/client";
import { copyText, saveFile } from "../api/desktop";
import type { Thread } from "../api/types";
import { targetOf } from "../tabs/selected";
import { Button } from "../ui/Button";
import { Spinner } from "../ui/Empty";
import { sentence } from "../ui/format";
import type { Action } from "../ui/Menu";
import { closeModal, Modal, showModal } from "../ui/Modal";
import { toasts } from "../ui/toast";

type Format = Input<"log.export">["format"];

/** The whole log of a thread's selected conversation. */
async function exported(thread: Thread, format: Format) {
  const query = { ...targetOf(thread), format };
  const file = await call("log.export", query);
  while (file.next) {
    const piece = await call("log.export", { ...query, after: file.next });
    file.text += piece.text;
    file.next = piece.next;
  }
  return file;
}

async function copy(thread: Thread) {
  await copyText((await exported(thread, "markdown")).text);
  toasts.add({ title: "Copied as Markdown", timeout: 2500 });
}

export const exportActions = (thread: Thread): Action[] => [
  { label: "Copy thread as Markdown", icon: ClipboardCopy, run: () => copy(thread) },
  { label: "Export thread…", icon: Download, run: () => showModal(<Export thread={thread} />) },
];

const formats = [
  { format: "markdown", label: "Markdown", icon: FileText, use: "To read or share" },
  { format: "json", label: "JSON", icon: Braces, use: "For a program" },
  { format: "csv", label: "CSV", icon: Table, use: "For a spreadsheet" },
] as const;

function Export({ thread }: { thread: Thread }) {
  const save = useMutation({
    async mutationFn(format: Format) {
      const { name, text } = await exported(thread, format);
      await saveFile(name, text);
    },
  });
  return (
    <Modal className="top-[22%] max-w-105 p-5">
      <Dialog.Title className="text-lg font-semibold">Export thread</Dialog.Title>
      <Dialog.Description className="mt-1.5 text-muted">
        The file holds the whole history{thread.conversations.length > 1 && " of the selected tab"}.
      </Dialog.Description>
      <div className="mt-4 divide-y divide-line overflow-hidden rounded-lg border border-line">
        {formats.map(({ format, label, icon: Icon, use }) => (
          <button
            key={format}
            disabled={save.isPending}
            onClick={() => save.mutate(format, { onSuccess: closeModal })}
            className="flex h-10 w-full items-center gap-2.5 px-3 -outline-offset-2 first:rounded-t-[7px] last:rounded-b-[7px] hover:bg-hover"
          >
            <Icon className="text-muted" />
            <span className="mr-auto font-medium">{label}</span>
            {save.isPending && save.variables === format ? <Spinner /> : <span className="text-muted">{use}</span>}
          </button>
        ))}
      </div>
      {save.error && (
        <p role="alert" className="mt-3 wrap-anywhere text-danger">
          {sentence(messageOf(save.error))}
        </p>
      )}
      <div className="mt-5 flex justify-end">
        <Dialog.Close render={<Button />}>Cancel</Dialog.Close>
      </div>
    </Modal>
  );
}
