import { Gauge, Hourglass } from "lucide-react";
import type { Conversation } from "../api/types";
import { Notice } from "../composer/Shelf";
import { navigate } from "../state/route";
import { Button } from "../ui/Button";
import { clock, sentence, until } from "../ui/format";
import { report } from "../ui/toast";
import { useNow } from "../ui/useNow";
import { budgetsHref, editLimits } from "./open";

export function BudgetNotice({ wait }: { wait: NonNullable<Conversation["wait"]> }) {
  const now = useNow(30_000);
  const { budget, reason = "A spending limit is reached." } = wait;
  const change = budget && <Button onClick={() => editLimits(budget).catch(report)}>Change limit…</Button>;
  return (
    <Notice icon={Gauge} actions={change}>
      {sentence(reason)}
      <span aria-live="off" className="block text-sm text-muted">
        Prompts wait until you raise it
        {wait.until && `, or until ${clock(wait.until, now)} (${until(wait.until, now)})`}
      </span>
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
