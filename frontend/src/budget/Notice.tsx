import { Hourglass, Wallet } from "lucide-react";
import type { Conversation } from "../api/types";
import { Notice } from "../composer/Shelf";
import { navigate } from "../state/route";
import { useStore } from "../state/store";
import { Button } from "../ui/Button";
import { clock } from "../ui/format";
import { report } from "../ui/toast";
import { useNow } from "../ui/useNow";
import { budgetsHref, editLimits } from "./open";

export function BudgetNotice({ conversation: { id, wait } }: { conversation: Conversation }) {
  const now = useNow(30_000);
  const offered = useStore(({ overview }) => overview.inbox.some((item) => item.budget && item.conversation === id));
  const { budget, reason, until: reset } = wait ?? {};
  const waits = `Prompts wait until you raise the limit${reset ? `, or until ${clock(reset, now)}` : ""}.`;
  // The card above has the reason and the buttons.
  if (offered) return <Notice icon={Wallet}>{waits}</Notice>;
  const change = budget && <Button onClick={() => editLimits(budget).catch(report)}>Change limit…</Button>;
  return (
    <Notice icon={Wallet} actions={change}>
      {reason}
      <span className="block text-sm text-muted">{waits}</span>
    </Notice>
  );
}

export function SlotNotice() {
  return (
    <Notice icon={Hourglass} actions={<Button onClick={() => navigate(budgetsHref)}>Change the cap</Button>}>
      As many agents are running as the cap allows. This one starts when a slot is free.
    </Notice>
  );
}
