import { clock } from "../ui/format";
import { amount, measureLabels, measures, withNoun, type Budget, type Limits, type Measure } from "./limits";

/** A dollar limit also counts what unpriced tokens are assumed to cost. */
const usedOf = ({ spent }: Budget, measure: Measure) => spent[measure] + (measure === "usd" ? spent.estimated : 0);

const inWords = (limits: Limits) =>
  measures.flatMap((one) => (limits[one] === undefined ? [] : withNoun(one, limits[one]))).join(", ");

/** How much of each of a budget's limits is used. */
export function Meters({ budget }: { budget: Budget }) {
  const { limits, usual, resets, note } = budget;
  return (
    <>
      <div className="grid grid-cols-3 gap-3 narrow:gap-2">
        {measures.map((measure) => (
          <Meter key={measure} measure={measure} used={usedOf(budget, measure)} limit={limits[measure]} />
        ))}
      </div>
      {usual && resets && (
        <p className="mt-2 text-sm text-muted">
          Raised for today. It returns to {inWords(usual)} at {clock(resets)}.
        </p>
      )}
      {note && <p className="mt-2 text-sm text-muted">{note}</p>}
    </>
  );
}

function Meter({ measure, used, limit }: { measure: Measure; used: number; limit: number | undefined }) {
  if (limit === undefined) {
    return (
      <p className="text-sm text-muted tabular-nums">
        <span className="mb-1.5 block h-1.5 rounded-full border border-dashed border-line" />
        {withNoun(measure, used)}, no limit
      </p>
    );
  }
  const reached = used >= limit;
  const words = `${amount(measure, used)} of ${withNoun(measure, limit)}`;
  return (
    <div className="text-sm tabular-nums">
      <div
        role="meter"
        aria-label={measureLabels[measure]}
        aria-valuemax={limit}
        aria-valuenow={Math.min(used, limit)}
        aria-valuetext={words}
        className="mb-1.5 h-1.5 overflow-hidden rounded-full bg-selected"
      >
        <div
          style={{ width: `${reached ? 100 : (100 * used) / limit}%` }}
          className={`h-full rounded-full ${reached ? "bg-danger" : "bg-accent"}`}
        />
      </div>
      {words}
      {reached && <span className="font-medium text-danger"> · Reached</span>}
    </div>
  );
}
