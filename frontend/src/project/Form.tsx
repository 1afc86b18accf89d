import { Dialog } from "@base-ui/react/dialog";
import type { ComponentProps, ReactNode } from "react";
import { desktop } from "../api/desktop";
import { Button } from "../ui/Button";
import { report } from "../ui/toast";

export const literal = { autoComplete: "off", autoCapitalize: "off", autoCorrect: "off", spellCheck: false } as const;

interface FieldProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  onChange(value: string): void;
  /** In the native window, the system's dialog can fill it. */
  folder?: boolean;
}

export function Field({ label, onChange, folder, ...input }: FieldProps) {
  const browse = () => desktop?.PickFolder().then((path) => path && onChange(path), report);
  return (
    <div className="mt-3 flex items-end gap-2">
      <label className="min-w-0 flex-1">
        <span className="mb-1 block text-sm text-muted">{label}</span>
        <input className="field" onChange={(event) => onChange(event.target.value)} {...literal} {...input} />
      </label>
      {folder && desktop && (
        <Button className="h-8!" onClick={browse}>
          Choose…
        </Button>
      )}
    </div>
  );
}

interface FormProps {
  confirm: string;
  pending: boolean;
  error?: string;
  submit(): void;
  children: ReactNode;
}

/** The body of a dialog, which stays open with the reason if what it asks for fails. */
export function Form({ confirm, pending, error, submit, children }: FormProps) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      {children}
      {error && (
        <p role="alert" className="mt-3 wrap-anywhere text-danger">
          {error}
        </p>
      )}
      <div className="mt-5 flex justify-end gap-2">
        <Dialog.Close render={<Button />}>Cancel</Dialog.Close>
        <Button type="submit" look="primary" disabled={pending}>
          {confirm}
        </Button>
      </div>
    </form>
  );
}
