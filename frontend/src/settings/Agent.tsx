import { useHarnesses, useKind } from "../api/queries";
import { HarnessPicker } from "../composer/HarnessPicker";
import { useOffer } from "../composer/offer";
import { ModelPickers } from "../composer/OptionPickers";
import type { Setup } from "../api/types";

interface Props {
  setup: Setup;
  /** The harness that stands in where the setup names none. */
  usual: string;
  /** Offers only the harnesses that can review. */
  reviews?: boolean;
  onChange(setup: Setup): void;
}

export const agentRow = "flex min-h-11 flex-wrap items-center gap-x-0.5 px-2 py-1.5";

/** A harness, its model and its effort. */
export function AgentPickers({ setup, usual, reviews, onChange }: Props) {
  const harness = setup.harness || usual;
  const kind = useKind(harness);
  const offer = useOffer(kind, {}, setup.model);
  const { permissions } = setup;
  return (
    <>
      <HarnessPicker
        harness={harness}
        checked={useHarnesses().data}
        fits={reviews ? ({ can }) => can.jobs : undefined}
        onChange={(harness) => onChange({ harness, permissions })}
      />
      <ModelPickers
        kind={kind && { ...kind, can: { ...kind.can, fast: false } }}
        offer={offer}
        options={setup}
        // A model belongs to its harness, and another model may not have the same efforts.
        onChange={({ model = setup.model, effort }) => onChange({ harness, model, effort, permissions })}
      />
    </>
  );
}
