import { Hourglass, Power, ScrollText, SquareTerminal } from "lucide-react";
import { useAction, useKinds } from "../api/queries";
import type { Conversation, Target } from "../api/types";
import { Notice } from "../composer/Shelf";
import { handOff } from "../tabs/Handoff";
import { showPane } from "../tabs/pane";
import { Button } from "../ui/Button";
import { clock, until } from "../ui/format";
import { report } from "../ui/toast";
import { useNow } from "../ui/useNow";

interface Props {
  target: Target;
  conversation: Conversation;
}

/** Why prompts are not being sent, and the way out. */
export function Wait({ target, conversation }: Props) {
  const kinds = useKinds() ?? [];
  const kind = kinds.find(({ name }) => name === conversation.harness);
  const other = kinds.find((other) => other.enabled && other !== kind);
  const label = kind?.label ?? conversation.harness;
  const retry = useAction("tab.retry");
  const again = (words: string) => (
    <Button disabled={retry.isPending} onClick={() => retry.mutate(target)}>
      {words}
    </Button>
  );
  switch (conversation.wait?.for) {
    case undefined:
      return null;
    case "quota": {
      const move = other && (
        <Button look="quiet" onClick={() => handOff(target, conversation, other.name)}>
          Move to another harness…
        </Button>
      );
      return (
        <Notice
          icon={Hourglass}
          actions={
            <>
              {move}
              {again("Try now")}
            </>
          }
        >
          {label} is at its usage limit. {conversation.wait.until && <Reset time={conversation.wait.until} />}
        </Notice>
      );
    }
    case "terminal": {
      const back = () => showPane(target, conversation, kind, "chat").catch(report);
      return (
        <Notice icon={SquareTerminal} actions={<Button onClick={back}>Back to chat</Button>}>
          Queued prompts wait until you leave the terminal.
        </Notice>
      );
    }
    case "restart":
      return (
        <Notice icon={Power} actions={again("Start it again")}>
          {label} has exited. Prompts wait until it runs.
        </Notice>
      );
  }
}

function Reset({ time }: { time: string }) {
  const now = useNow(1000);
  return (
    <span aria-live="off" className="text-muted tabular-nums">
      Resumes at {clock(time, now)}, {until(time, now)}.
    </span>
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
