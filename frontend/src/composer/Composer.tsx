import { useMutation } from "@tanstack/react-query";
import { ArrowUp, CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import { Spinner } from "../ui/Empty";
import { draftFor, type Draft } from "./draft";
import { sends } from "./keys";
import { useField } from "./useField";

interface Props {
  /** Whose draft this is. */
  name: string;
  placeholder: string;
  rows: number;
  deliver(draft: Draft): Promise<unknown>;
  onType?(): void;
  /** The pickers, at the left of the bottom row. */
  children: ReactNode;
  /** What goes beside Send. */
  trailing?: ReactNode;
}

export function Composer({ name, placeholder, rows, deliver, onType, children, trailing }: Props) {
  const draft = draftFor(name);
  const text = useStore(draft.store, (state) => state.text);
  const sending = useMutation({ mutationFn: () => draft.send(deliver) });
  const canSend = text.trim() !== "" && !sending.isPending;
  const field = useField(text);
  return (
    <form
      className="relative cursor-text rounded-2xl bg-raised shadow-float outline-faint/35 has-[textarea:focus]:outline-1"
      onClick={(event) => (event.target as Element).matches("form, form div") && field.current?.focus()}
      onSubmit={(event) => {
        event.preventDefault();
        if (canSend) sending.mutate();
        field.current?.focus();
      }}
    >
      <textarea
        ref={field}
        aria-label="Prompt"
        placeholder={placeholder}
        rows={rows}
        value={text}
        className="block max-h-[35vh] w-full resize-none px-4 pt-3.5 pb-1.5 text-body/normal outline-none"
        onChange={(event) => {
          draft.edit(event.target.value);
          onType?.();
        }}
        onKeyDown={(event) => {
          if (!sends(event.nativeEvent)) return;
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }}
      />
      {sending.error && (
        <p
          role="alert"
          className="mx-2 mt-1 flex gap-2 rounded-lg bg-danger-wash px-2.5 py-2 wrap-anywhere text-danger"
        >
          <CircleAlert className="mt-0.5" />
          {sending.error.message}
        </p>
      )}
      <div className="flex items-end gap-1.5 p-2">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-0.5">{children}</div>
        {trailing}
        <button
          aria-label="Send"
          title="Send (Enter)"
          disabled={!canSend}
          className="grid size-7 shrink-0 place-items-center rounded-full bg-accent text-on-accent transition-colors disabled:bg-selected disabled:text-faint narrow:size-8"
        >
          {sending.isPending ? <Spinner /> : <ArrowUp className="stroke-[2.25]" />}
        </button>
      </div>
    </form>
  );
}
