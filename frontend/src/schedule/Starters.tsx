import { CalendarClock, ChevronDown, PencilLine, Plus, Sparkles } from "lucide-react";
import { useCall, useKinds } from "../api/queries";
import type { Starter } from "../api/types";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { ButtonMenu } from "../ui/Menu";
import { newSchedule, unsaved, useDrafts } from "./draft";
import { useUsualTemplate } from "./TargetFields";

function useStarters() {
  const usual = useUsualTemplate();
  const begin = ({ name, when, prompt, worktree }: Starter) =>
    newSchedule({ name, when, prompt, template: { ...usual, worktree } });
  const starters = useCall("schedule.starters", {}).data;
  // A starter copies the usual template, so it waits for that.
  const known = useKinds() && usual.permissions;
  return ((known && starters) ?? []).map((starter) => ({ ...starter, run: () => begin(starter) }));
}

export function NewMenu() {
  const draft = useDrafts((drafts) => drafts[unsaved]);
  const begun = draft?.name || draft?.prompt?.slice(0, 80) || draft?.when;
  const starters = useStarters();
  return (
    <ButtonMenu
      align="end"
      heading="New schedule"
      trigger={
        <Button className="ml-auto">
          <Plus /> New <ChevronDown className="-ml-0.5 size-3 opacity-70" />
        </Button>
      }
      actions={[
        ...(begun ? [{ label: "Continue the draft", detail: begun, icon: PencilLine, run: () => newSchedule() }] : []),
        { label: "Blank schedule", icon: Plus, run: () => newSchedule({}) },
        ...starters.map(({ name, about, run }, at) => ({
          label: name,
          detail: about,
          icon: Sparkles,
          apart: at === 0,
          run,
        })),
      ]}
    />
  );
}

export function NothingScheduled() {
  const starters = useStarters();
  const action = (
    <Button look="primary" onClick={() => newSchedule()}>
      New schedule
    </Button>
  );
  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto">
      <div className="column my-auto max-w-164 pb-16">
        <Empty icon={CalendarClock} title="Nothing is scheduled" action={action}>
          A schedule sends a prompt at a time or on an event, even with the window closed. You can also tell an agent
          “in 30 minutes, run the tests”.
        </Empty>
        <div role="group" aria-label="Starters" className="grid grid-cols-2 gap-3 narrow:grid-cols-1">
          {starters.map(({ id, name, about, when, run }) => (
            <button key={id} onClick={run} className="card flex flex-col gap-1 p-4 text-left hover:bg-sunken">
              <span className="font-semibold">{name}</span>
              <span className="flex-1 text-muted">{about}</span>
              <span className="mt-1.5 text-sm font-medium text-accent-ink">{when}</span>
            </button>
          ))}
        </div>
      </div>
    </div>
  );
}
