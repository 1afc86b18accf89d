import { History } from "lucide-react";
import type { Item } from "../api/types";
import { Divider } from "../transcript/Divider";
import { report } from "../ui/toast";
import { openRewind } from "./open";

/** Marks a rewind or its undo in the transcript, and offers to take it back. */
export function Rewound({ item }: { item: Item }) {
  const verb = item.undoes ? "Redo" : "Undo";
  return (
    <Divider item={item} label="Rewind" icon={History}>
      <button
        type="button"
        className="mr-1 text-sm font-medium text-accent-ink hover:underline"
        onClick={() => openRewind(item.id, verb).catch(report)}
      >
        {verb}
      </button>
    </Divider>
  );
}
