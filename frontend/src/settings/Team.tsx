import { useMutation } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { useId, useState } from "react";
import { useHarnesses, useKinds } from "../api/queries";
import type { Settings, Setup } from "../api/types";
import { majorityText } from "./words";
import { Button, IconButton } from "../ui/Button";
import { AgentPickers, agentRow } from "./Agent";
import { editSettings } from "./edit";

const sizes = { least: 2, most: 5 };

/** The team and its lead. They are saved as one, since a team halfway through a change may not be valid. */
export function Team({ settings, onSaved }: { settings: Settings; onSaved(): void }) {
  const saved = settings.pulls.team;
  const [draft, setDraft] = useState<{ members: Setup[]; lead: number }>();
  const unused = useUnused(settings.harness);
  const founders = () => [unused([]), unused([unused([])])];
  const { members, lead } = draft ?? { members: saved.length > 0 ? saved : founders(), lead: 0 };
  const group = useId();
  const save = useMutation({
    mutationFn() {
      const team = [...members.slice(lead, lead + 1), ...members.toSpliced(lead, 1)];
      return editSettings({ pulls: { review: "team", team } });
    },
    onSuccess() {
      setDraft(undefined);
      onSaved();
    },
  });
  function set(members: Setup[], lead: number) {
    save.reset();
    setDraft({ members, lead });
  }
  const remove = (index: number) => set(members.toSpliced(index, 1), index === lead ? 0 : lead - Number(index < lead));
  return (
    <fieldset aria-label="Team" disabled={save.isPending} className="min-w-0 divide-y divide-line">
      {members.map((setup, index) => (
        <div key={index} role="group" aria-label={`Reviewer ${index + 1}`} className={agentRow}>
          <AgentPickers
            reviews
            setup={setup}
            usual={settings.harness}
            onChange={(to) => set(members.with(index, to), lead)}
          />
          <label className="ml-auto flex h-7 items-center gap-1.5 px-2 text-muted has-checked:text-ink">
            <input
              type="radio"
              name={group}
              className="checkbox"
              checked={index === lead}
              onChange={() => set(members, index)}
            />
            Lead
          </label>
          <IconButton
            label={`Remove reviewer ${index + 1}`}
            icon={X}
            disabled={members.length <= sizes.least}
            onClick={() => remove(index)}
          />
        </div>
      ))}
      <div className={`${agentRow} gap-y-1.5`}>
        <Button
          look="quiet"
          className="px-2!"
          disabled={members.length >= sizes.most}
          onClick={() => set([...members, unused(members)], lead)}
        >
          <Plus /> Add a reviewer
        </Button>
        <span className="mr-auto px-2 text-sm text-muted">{majorityText(members.length)}</span>
        {draft && saved.length > 0 && (
          <Button look="quiet" onClick={() => (save.reset(), setDraft(undefined))}>
            Revert
          </Button>
        )}
        {(draft || saved.length === 0) && (
          <Button look="primary" className="ml-1" onClick={() => save.mutate()}>
            Save team
          </Button>
        )}
        {save.error && (
          <p role="alert" className="w-full px-2 pb-1 wrap-anywhere text-danger">
            {save.error.message}
          </p>
        )}
      </div>
    </fieldset>
  );
}

/** Suggests a member: a harness that can review and is not in the team yet, a ready one first. */
function useUnused(usual: string) {
  const able = useKinds()?.filter(({ enabled, can }) => enabled && can.jobs) ?? [];
  const checked = useHarnesses().data;
  return (members: Setup[]): Setup => {
    const free = able.filter(({ name }) => !members.some(({ harness }) => (harness || usual) === name));
    const ready = free.find(({ name }) => checked?.some((found) => found.name === name && found.ready));
    return { harness: (ready ?? free[0])?.name ?? usual };
  };
}
