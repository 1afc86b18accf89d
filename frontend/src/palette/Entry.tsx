import { Command } from "cmdk";
import type { ReactNode } from "react";
import { closeModal } from "../ui/Modal";

interface Props {
  id: string;
  hint?: string;
  /** The palette stays open. */
  stay?: boolean;
  run: () => void;
  children: ReactNode;
}

export function Entry({ id, hint, stay, run, children }: Props) {
  return (
    <Command.Item
      value={id}
      onSelect={() => {
        if (!stay) closeModal();
        run();
      }}
      className="flex min-h-8.5 cursor-default items-center gap-2.5 rounded-lg px-2.5 select-none data-[selected=true]:bg-hover"
    >
      {children}
      <span className="ml-auto shrink-0 text-sm text-muted">{hint}</span>
    </Command.Item>
  );
}
