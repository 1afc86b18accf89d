import { amount, measureLabels, measures, type Limits, type Measure } from "./limits";

const most: Record<Measure, number> = { usd: 1e9, tokens: 1e15, turns: 1e9 };

interface Props {
  value: Limits;
  onChange(limits: Limits): void;
  /** The field that takes the focus at first. */
  focus?: Measure;
}

/** A field for each measure, where empty means no limit. The form around it refuses what is not a number. */
export function LimitFields({ value, onChange, focus }: Props) {
  return (
    <div role="group" aria-label="Limits" className="grid grid-cols-3 gap-3 narrow:gap-2">
      {measures.map((measure) => {
        const limit = value[measure];
        return (
          <label key={measure}>
            <span className="mb-1 flex justify-between text-sm text-muted">
              {measureLabels[measure]}
              {measure === "tokens" && limit !== undefined && limit >= 1000 && (
                <span aria-hidden>{amount(measure, limit)}</span>
              )}
            </span>
            <input
              type="number"
              aria-label={measureLabels[measure]}
              autoFocus={measure === focus}
              min={0}
              max={most[measure]}
              step={measure === "usd" ? "any" : 1}
              placeholder="No limit"
              value={limit ?? ""}
              onChange={({ target }) =>
                onChange({ ...value, [measure]: target.value === "" ? undefined : target.valueAsNumber })
              }
              className="field tabular-nums"
            />
          </label>
        );
      })}
    </div>
  );
}
