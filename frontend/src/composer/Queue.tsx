import { Clock, CornerDownRight, X } from "lucide-react";
import { useAction } from "../api/queries";
import { useStore } from "../state/store";
import { IconButton } from "../ui/Button";

/** The prompts that wait their turn. The one being sent shows in the transcript. */
export function Queue() {
  const queued = useStore((store) => store.log?.queue)?.filter((prompt) => prompt.stage === "queued");
  const cancel = useAction("prompt.cancel");
  if (!queued?.length) return null;
  return (
    <ol
      aria-label="Queued prompts"
      className="mx-3.5 max-h-36 overflow-y-auto rounded-t-xl border border-b-0 border-line bg-sunken py-1"
    >
      {queued.map(({ id, text, origin }) => (
        <li key={id} className="flex items-center gap-2 pr-1 pl-3">
          {origin === "schedule" ? (
            <Clock className="size-3.5 text-muted" />
          ) : (
            <CornerDownRight className="size-3.5 text-muted" />
          )}
          <span className="flex-1 truncate">{text.slice(0, 300)}</span>
          <span className="text-sm text-muted">{origin === "schedule" ? "Callback, queued" : "Queued"}</span>
          <IconButton label="Cancel queued prompt" icon={X} onClick={() => cancel.mutate({ id })} />
        </li>
      ))}
    </ol>
  );
}
