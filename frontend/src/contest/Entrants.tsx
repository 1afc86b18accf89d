import { Plus, Trophy, X } from "lucide-react";
import { useHarnesses, useKind } from "../api/queries";
import type { Place } from "../api/types";
import { HarnessPicker } from "../composer/HarnessPicker";
import { useOffer } from "../composer/offer";
import { ModelPickers } from "../composer/OptionPickers";
import { Button, IconButton } from "../ui/Button";
import { maxEntrants, type Setup } from "./contest";

interface Props {
  /** The entrants besides the draft's own harness, which is the first. */
  value: Setup[];
  onChange(value: Setup[]): void;
  harness: string;
  place: Place;
}

/** Under the new-thread draft: the other agents that get the same prompt. */
export function Entrants({ value, onChange, harness, place }: Props) {
  const checked = useHarnesses().data;
  function add() {
    const entered = [harness, ...value.map((setup) => setup.harness)];
    const unused = checked?.find(({ name, ready }) => ready && !entered.includes(name));
    onChange([...value, { harness: unused?.name ?? harness }]);
  }
  return (
    <section aria-label="Best of N" className="mx-3.5 mt-3 narrow:mx-2.5">
      {value.length > 0 && (
        <>
          <p className="mb-1.5 px-3 text-sm text-muted">
            <span className="font-medium text-ink">Best of {value.length + 1}.</span> These get the prompt too. Each
            agent works in a worktree of its own, and you keep one.
          </p>
          <ul className="card mb-1.5 divide-y divide-line">
            {value.map((setup, index) => (
              <Row
                key={index}
                {...{ setup, place }}
                number={index + 2}
                onChange={(next) => onChange(next ? value.with(index, next) : value.toSpliced(index, 1))}
              />
            ))}
          </ul>
        </>
      )}
      <Button look="quiet" className="ml-1 px-2!" disabled={value.length + 1 >= maxEntrants} onClick={add}>
        {value.length > 0 ? <Plus /> : <Trophy />}
        {value.length > 0 ? "Add another" : "Compare with another agent"}
      </Button>
    </section>
  );
}

interface RowProps {
  setup: Setup;
  number: number;
  place: Place;
  /** With nothing, the entrant is removed. */
  onChange(setup?: Setup): void;
}

function Row({ setup, number, place, onChange }: RowProps) {
  const kind = useKind(setup.harness);
  const offer = useOffer(kind, place, setup.model);
  return (
    <li aria-label={`Agent ${number}`} className="flex items-center gap-0.5 p-1">
      <HarnessPicker
        harness={setup.harness ?? ""}
        checked={useHarnesses().data}
        onChange={(harness) => onChange({ harness })}
      />
      <ModelPickers
        // A contest has no fast mode.
        kind={kind && { ...kind, can: { ...kind.can, fast: false } }}
        offer={offer}
        options={setup}
        // Another model may not have the same efforts.
        onChange={({ model = setup.model, effort }) => onChange({ harness: setup.harness, model, effort })}
      />
      <IconButton label={`Remove agent ${number}`} icon={X} className="ml-auto" onClick={() => onChange()} />
    </li>
  );
}
