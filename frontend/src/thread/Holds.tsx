import { Hourglass, Power, ScrollText, SquareTerminal } from "lucide-react";
import { useAction, useHarnesses, useKind } from "../api/queries";
import type { Conversation, Target } from "../api/types";
import { BudgetNotice, SlotNotice } from "../budget/Notice";
import { Notice } from "../composer/Shelf";
import { useStore } from "../state/store";
import { handOff } from "../tabs/Handoff";
import { showPane } from "../tabs/pane";
import { Button } from "../ui/Button";
import { clock, until } from "../ui/format";
import { report } from "../ui/toast";
import { useNow } from "../ui/useNow";
import { WorktreeNotice } from "../worktree/Notice";

interface Props {
  target: Target;
  conversation: Conversation;
}

/** Why prompts are not being sent, and the way out. */
export function Wait(props: Props) {
  const thread = useStore(({ overview }) => overview.threads.find(({ id }) => id === props.target.thread));
  return (
    <>
      {thread && <WorktreeNotice thread={thread} />}
      <Obstacle {...props} />
    </>
  );
}

function Obstacle({ target, conversation }: Props) {
  const kind = useKind(conversation.harness);
  const label = kind?.label ?? conversation.harness;
  const back = () => showPane(target, conversation, kind, "chat").catch(report);
  switch (conversation.wait?.for) {
    // The worktree has a notice of its own.
    case "setup":
    case undefined:
      return null;
    case "quota":
      return <Quota target={target} conversation={conversation} label={label} />;
    case "budget":
      return <BudgetNotice conversation={conversation} />;
    case "slot":
      return <SlotNotice />;
    case "terminal":
      return (
        <Notice icon={SquareTerminal} actions={<Button onClick={back}>Back to chat</Button>}>
          Queued prompts wait until you leave the terminal.
        </Notice>
      );
    case "restart":
      return (
        <Notice icon={Power} actions={<Retry target={target}>Start it again</Retry>}>
          {label} has exited. Prompts wait until it runs.
        </Notice>
      );
  }
}

function Quota({ target, conversation, label }: Props & { label: string }) {
  const other = useHarnesses().data?.find(({ name, ready }) => ready && name !== conversation.harness);
  const now = useNow(1000);
  const reset = conversation.wait?.until;
  const actions = (
    <>
      {other && (
        <Button look="quiet" onClick={() => handOff(target, conversation, other.name)}>
          Move to another harness…
        </Button>
      )}
      <Retry target={target}>Try now</Retry>
    </>
  );
  return (
    <Notice icon={Hourglass} actions={actions}>
      {label} is at its usage limit.
      {reset && (
        <span aria-live="off" className="block text-sm text-muted">
          Resumes at {clock(reset, now)} ({until(reset, now)})
        </span>
      )}
    </Notice>
  );
}

function Retry({ target, children }: { target: Target; children: string }) {
  const retry = useAction("tab.retry");
  return (
    <Button disabled={retry.isPending} onClick={() => retry.mutate(target)}>
      {children}
    </Button>
  );
}

export function PendingBrief({ target, conversation }: Props) {
  if (!conversation.briefed) return null;
  const edit = (
    <Button look="quiet" onClick={() => handOff(target, conversation)}>
      Edit brief…
    </Button>
  );
  return (
    <Notice icon={ScrollText} actions={edit}>
      A brief goes with your next prompt.
    </Notice>
  );
}
