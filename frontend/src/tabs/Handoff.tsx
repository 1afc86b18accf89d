import { Dialog } from "@base-ui/react/dialog";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../api/client";
import { useHarnesses, useKind } from "../api/queries";
import type { Conversation, Target } from "../api/types";
import { HarnessPicker } from "../composer/HarnessPicker";
import { focusComposer } from "../composer/useField";
import { Button } from "../ui/Button";
import { closeModal, Modal, showModal } from "../ui/Modal";

/** Shows the brief for a fresh session, to edit before the move or after it. */
export const handOff = (target: Target, conversation: Conversation, to = conversation.harness) =>
  showModal(<Handoff target={target} from={conversation} to={to} />);

/** With nothing to tell the new harness, there is nothing to ask. */
export async function changeHarness(target: Target, conversation: Conversation, harness: string) {
  if (harness === conversation.harness) return;
  if ((await call("tab.brief", target)).text) handOff(target, conversation, harness);
  else await call("tab.handoff", { ...target, harness });
}

function Handoff({ target, from, to }: { target: Target; from: Conversation; to: string }) {
  const [harness, setHarness] = useState(to);
  const [edited, setEdited] = useState<string>();
  const label = useKind(harness)?.label ?? harness;
  const checked = useHarnesses().data;
  const built = useQuery({ queryKey: ["tab.brief", target], queryFn: () => call("tab.brief", target), gcTime: 0 });
  // An untouched brief is left to the daemon, whose log may have grown since this opened.
  const move = useMutation({
    mutationFn: () => call("tab.handoff", { ...target, harness, brief: edited }),
    onSuccess() {
      closeModal();
      focusComposer();
    },
  });
  const [title, confirm] =
    harness !== from.harness
      ? [`Move to ${label}`, "Move"]
      : from.briefed
        ? ["Edit the brief", "Save"]
        : ["Hand off to a fresh session", "Hand off"];
  const error = move.error ?? built.error;
  return (
    <Modal className="top-[9%] flex max-h-[82%] max-w-170 flex-col p-5 narrow:p-4">
      <Dialog.Title className="text-lg font-semibold">{title}</Dialog.Title>
      <Dialog.Description className="mt-1.5 text-muted">
        {label} gets this brief with your next prompt, and knows nothing else of the conversation. The transcript and
        your files stay as they are.
      </Dialog.Description>
      <textarea
        aria-label="Brief"
        readOnly={!built.data}
        placeholder={built.isPending ? "Reading the conversation…" : "What should the new session know?"}
        spellCheck={false}
        value={edited ?? built.data?.text ?? ""}
        onChange={(event) => setEdited(event.target.value)}
        className="field mt-4 h-88 min-h-20 resize-none py-2 font-mono text-sm/relaxed"
      />
      {error && (
        <p role="alert" className="mt-3 wrap-anywhere text-danger">
          {error.message}
        </p>
      )}
      <div className="mt-4 flex items-center gap-2">
        <HarnessPicker harness={harness} checked={checked} onChange={setHarness} />
        <Dialog.Close render={<Button className="ml-auto" />}>Cancel</Dialog.Close>
        <Button look="primary" disabled={!built.data || move.isPending} onClick={() => move.mutate()}>
          {confirm}
        </Button>
      </div>
    </Modal>
  );
}
