import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Item } from "../api/types";
import { clock } from "../ui/format";

interface Props {
  item: Item;
  label: string;
  icon: LucideIcon;
  children?: ReactNode;
}

/** A line across the transcript, where the conversation took another course. */
export function Divider({ item, label, icon: Icon, children }: Props) {
  const rule = <span className="h-px min-w-4 flex-1 bg-line" />;
  return (
    <p role="note" aria-label={label} title={clock(item.time)} className="flex items-center gap-2 py-3 text-muted">
      {rule}
      <Icon className="ml-1 size-3.5" />
      <span className="mr-1 text-sm wrap-anywhere">{item.text}</span>
      {children}
      {rule}
    </p>
  );
}
