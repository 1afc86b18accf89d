import { Clock, CornerDownRight, X } from "lucide-react";
import { call } from "../api/client";
import type { Prompt } from "../api/types";
import { useStore } from "../state/store";
import { IconButton } from "../ui/Button";
import { offerUndo, report } from "../ui/toast";

async function cancel({ id, thread, text, origin }: Prompt) {
  await call("prompt.cancel", { id });
  if (origin !== "owner") return;
  offerUndo("Cancelled the prompt", () => call("prompt.send", { thread, text, key: `again:${id}` }));
}

/** The prompts that wait their turn. The one being sent shows in the transcript. */
export function Queue() {
  const queued = useStore((store) => store.log?.queue)?.filter((prompt) => prompt.stage === "queued");
  if (!queued?.length) return null;
  return (
    <ol
      aria-label="Queued prompts"
      className="mx-3.5 max-h-36 animate-queue overflow-y-auto rounded-t-xl border border-b-0 border-line bg-sunken py-1"
    >
      {queued.map((prompt) => (
        <li key={prompt.id} className="flex items-center gap-2 pr-1 pl-3">
          {prompt.origin === "schedule" ? (
            <Clock className="size-3.5 text-muted" />
          ) : (
            <CornerDownRight className="size-3.5 text-muted" />
          )}
          <span className="flex-1 truncate">{prompt.text.slice(0, 300)}</span>
          <span className="text-sm text-muted">{prompt.origin === "schedule" ? "Callback, queued" : "Queued"}</span>
          <IconButton label="Cancel queued prompt" icon={X} onClick={() => cancel(prompt).catch(report)} />
        </li>
      ))}
    </ol>
  );
}
