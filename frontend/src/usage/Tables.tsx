import { amount, measureLabels, measures, type Measure } from "../budget/limits";
import { projectHref } from "../project/actions";
import { scheduleHref, threadHref } from "../state/route";
import { Tag } from "../ui/Tag";
import { dateLabel, dimensions, type Bar, type Dimension, type Key, type Report, type Row } from "./report";
import { Swatch } from "./Stripe";

const table = "w-full text-right tabular-nums [&_:is(td,th)]:px-4 [&_:is(td,th)]:py-2 narrow:[&_:is(td,th)]:px-2.5";
const heading = "text-sm font-medium text-muted";

const hrefs: Partial<Record<Dimension, (id: string) => string>> = {
  project: projectHref,
  thread: threadHref,
  schedule: scheduleHref,
};

/** Unpriced work did not cost nothing, so it never shows as $0.00. */
export const figure = (sum: Report["total"], measure: Measure) =>
  measure === "usd" && sum.usd === 0 && sum.unpriced > 0 ? "No price" : amount(measure, sum[measure]);

/** What each value of the dimension spent over the whole range. */
export function Breakdown({ by, rows }: { by: Dimension; rows: Row[] }) {
  const unpriced = rows.some((row) => row.unpriced > 0);
  return (
    <table aria-label={`By ${by}`} className={`card ${table}`}>
      <thead>
        <tr>
          <th className={`${heading} w-full text-left`}>{dimensions[by]}</th>
          {measures.map((measure) => (
            <th key={measure} className={heading}>
              {measureLabels[measure]}
            </th>
          ))}
          {unpriced && <th className={`${heading} whitespace-nowrap narrow:hidden`}>Unpriced tokens</th>}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index} className="border-t border-line whitespace-nowrap">
            <th scope="row" className="max-w-0 text-left font-normal">
              <span className="flex items-center gap-2">
                <Swatch index={index} />
                <Name by={by} value={row.group[by]} />
              </span>
            </th>
            {measures.map((measure) => (
              <td key={measure}>{figure(row, measure)}</td>
            ))}
            {unpriced && <td className="text-muted narrow:hidden">{amount("tokens", row.unpriced)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Name({ by, value }: { by: Dimension; value: Key | undefined }) {
  const href = value?.id && !value.gone ? hrefs[by]?.(value.id) : undefined;
  return (
    <>
      <a href={href} title={value?.label} className={`truncate ${href ? "hover:underline" : ""}`}>
        {value?.label}
      </a>
      {value?.gone && <Tag>Deleted</Tag>}
    </>
  );
}

/** The chart's own numbers, the latest first. */
export function BarTable({
  label,
  bars,
  keys,
  measure,
}: {
  label: string;
  bars: Bar[];
  keys: Key[];
  measure: Measure;
}) {
  return (
    <div role="region" aria-label={label} tabIndex={0} className="max-h-80 overflow-auto rounded-b-xl">
      <table className={`${table} text-sm whitespace-nowrap`}>
        <thead className="sticky top-0 bg-raised">
          <tr>
            <th className={`${heading} text-left`}>Date</th>
            {keys.map(({ label }, index) => (
              <th key={index} title={label} className={`${heading} max-w-32 truncate`}>
                {label}
              </th>
            ))}
            <th className={heading}>Total</th>
          </tr>
        </thead>
        <tbody>
          {bars.toReversed().map(({ date, parts, total }) => (
            <tr key={date} className="border-t border-line">
              <th scope="row" className="text-left font-normal">
                {dateLabel(date, true)}
              </th>
              {[...parts, total].map((value, index) => (
                <td key={index} className={value ? undefined : "text-muted"}>
                  {amount(measure, value)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
