import { Archive, Square } from "lucide-react";
import { useRef } from "react";
import { call } from "../api/client";
import { useAction, useHarnesses } from "../api/queries";
import type { Thread } from "../api/types";
import { Composer } from "../composer/Composer";
import { ModePicker } from "../composer/ModePicker";
import { Queue } from "../composer/Queue";
import { Scripted } from "../harness/Scripted";
import { shortcut } from "../shell/layout";
import { Button } from "../ui/Button";
import { perform } from "../ui/Menu";
import { archiveAction } from "./actions";
import { conversationOf } from "../tabs/selected";
import { isBusy } from "./state";

export function ThreadComposer({ thread, onSend }: { thread: Thread; onSend(): void }) {
  const conversation = conversationOf(thread);
  const harness = useHarnesses().data?.find(({ name }) => name === conversation.harness);
  const edit = useAction("thread.edit");
  const wake = useWake(thread);
  if (thread.archived) return <Archived thread={thread} />;
  return (
    <>
      <Queue />
      <Composer
        name={thread.id}
        rows={1}
        placeholder={isBusy(thread) ? "Queue a follow-up" : "Ask for a change, or say what to do later"}
        deliver={({ text, key }) => call("prompt.send", { thread: thread.id, text, key }).then(onSend)}
        onType={wake}
        trailing={
          <>
            <span title={conversation.model} className="flex h-7 items-center gap-1.5 px-1 text-muted narrow:h-8">
              <span className="narrow:hidden">{harness?.label ?? conversation.harness}</span>
              {/* Outside a demo profile the daemon accepts this harness without listing it. */}
              {(harness?.scripted ?? conversation.harness === "demo") && <Scripted />}
            </span>
            {isBusy(thread) && <Stop thread={thread.id} />}
          </>
        }
      >
        <ModePicker
          mode={conversation.permissions}
          harness={harness}
          onChange={(permissions) => edit.mutate({ thread: thread.id, permissions })}
        />
      </Composer>
    </>
  );
}

/** Starts a parked harness while the owner types. It is only a head start: a failure shows with the prompt. */
function useWake(thread: Thread) {
  const asked = useRef(0);
  return () => {
    if (!conversationOf(thread).parked || Date.now() - asked.current < 60_000) return;
    asked.current = Date.now();
    call("thread.wake", { thread: thread.id }).catch(() => undefined);
  };
}

function Stop({ thread }: { thread: string }) {
  const stop = useAction("thread.stop");
  return (
    <button
      type="button"
      aria-label="Stop"
      title={`Stop (${shortcut("stop")})`}
      disabled={stop.isPending}
      onClick={() => stop.mutate({ thread })}
      className="grid size-7 shrink-0 place-items-center rounded-full bg-ink text-canvas disabled:opacity-45 narrow:size-8"
    >
      <Square className="size-2.5 fill-current" />
    </button>
  );
}

function Archived({ thread }: { thread: Thread }) {
  return (
    <div className="card flex items-center gap-2.5 py-2.5 pr-2.5 pl-4">
      <Archive className="text-muted" />
      <p className="flex-1 text-muted">This thread is archived. Restore it to carry on.</p>
      <Button onClick={() => perform(archiveAction(thread))}>Restore</Button>
    </div>
  );
}
