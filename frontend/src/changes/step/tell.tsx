import { Dialog } from "@base-ui/react/dialog";
import { Button } from "../../ui/Button";
import { Modal, showModal } from "../../ui/Modal";
import { toasts } from "../../ui/toast";

/** Says how a step went. What git, a hook or the remote printed is too long for a toast, so it is a click away. */
export function tell(title: string, output?: string, type?: "error") {
  function show() {
    toasts.close(id);
    showModal(
      <Modal className="top-[14%] flex max-h-[75%] max-w-180 flex-col items-end gap-4 p-5">
        <Dialog.Title className="w-full font-semibold wrap-anywhere">{title}</Dialog.Title>
        <pre tabIndex={0} className="field h-auto overflow-y-auto py-2 text-sm whitespace-pre-wrap wrap-anywhere">
          {output}
        </pre>
        <Dialog.Close render={<Button />}>Close</Dialog.Close>
      </Modal>,
    );
  }
  const details = output && { timeout: 15_000, actionProps: { children: "Details", onClick: show } };
  const id = toasts.add({ title, type, ...details });
}
