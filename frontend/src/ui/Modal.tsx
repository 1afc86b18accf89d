import { Dialog } from "@base-ui/react/dialog";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { create } from "zustand";
import { Button } from "./Button";

const useModal = create<{ shown?: ReactNode }>(() => ({}));

/** One modal shows at a time, outside whatever opened it: that may be a row that scrolls away. */
export const showModal = (shown: ReactNode) => useModal.setState({ shown });
export const closeModal = () => showModal(undefined);
export const useModalOpen = () => useModal((modal) => modal.shown !== undefined);

export function ModalHost() {
  return useModal((modal) => modal.shown);
}

export function Modal({ className, children, ...popup }: Dialog.Popup.Props & { className: string }) {
  return (
    <Dialog.Root open onOpenChange={closeModal}>
      <Dialog.Portal>
        <Dialog.Backdrop className="fixed inset-0 z-30 bg-scrim" />
        <Dialog.Popup className={`popup fixed inset-x-3 z-30 mx-auto ${className}`} {...popup}>
          {children}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

interface AskProps {
  title: string;
  description?: string;
  /** A line of text to ask for. */
  field?: { label: string; value?: string; placeholder?: string; maxLength?: number };
  confirm: string;
  danger?: boolean;
  /** The modal stays open, with the error's message, if this fails. */
  submit(value: string): Promise<unknown>;
}

export function Ask({ title, description, field, confirm, danger, submit }: AskProps) {
  const asked = useMutation({ mutationFn: (value: string) => submit(value) });
  return (
    <Modal className="top-[22%] max-w-105 p-5">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const value = String(new FormData(event.currentTarget).get("value") ?? "").trim();
          asked.mutate(value, { onSuccess: closeModal });
        }}
      >
        <Dialog.Title className="text-lg font-semibold wrap-anywhere">{title}</Dialog.Title>
        {description && <Dialog.Description className="mt-1.5 text-muted">{description}</Dialog.Description>}
        {field && (
          <input
            name="value"
            aria-label={field.label}
            defaultValue={field.value}
            placeholder={field.placeholder}
            maxLength={field.maxLength}
            required
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            onFocus={(event) => event.target.select()}
            className="field mt-4"
          />
        )}
        {asked.error && (
          <p role="alert" className="mt-3 wrap-anywhere text-danger">
            {asked.error.message}
          </p>
        )}
        <div className="mt-5 flex justify-end gap-2">
          <Dialog.Close render={<Button />}>Cancel</Dialog.Close>
          <Button type="submit" look={danger ? "danger" : "primary"} disabled={asked.isPending}>
            {confirm}
          </Button>
        </div>
      </form>
    </Modal>
  );
}
