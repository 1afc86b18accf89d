import { useMutation } from "@tanstack/react-query";
import { ChartColumn, ChevronRight, Download, Info, Wallet } from "lucide-react";
import { measureLabels, measures } from "../budget/limits";
import { budgetsHref } from "../budget/open";
import { Page, Sheet } from "../shell/Page";
import { navigate } from "../state/route";
import { newThread } from "../thread/actions";
import { Button } from "../ui/Button";
import { Empty, Failed, Loading } from "../ui/Empty";
import { Select } from "../ui/Select";
import { report } from "../ui/toast";
import { Chart } from "./Chart";
import { RangePicker } from "./RangePicker";
import { barsOf, dimensions, stripes, type Dimension, type Key } from "./report";
import { Stripes, Swatch } from "./Stripe";
import { BarTable, Breakdown, figure } from "./Tables";
import { exportUsage, useUsage, useView, type Usage } from "./view";

export function UsagePage() {
  const { data: usage, error, refetch, isPlaceholderData } = useUsage();
  const by = useView((view) => view.by);
  const save = useMutation({ mutationFn: exportUsage, onError: report });
  const spent = !error && Boolean(usage?.sums.rows.length);
  const bar = (
    <div className="ml-auto flex gap-1">
      <Button look="quiet" onClick={() => navigate(budgetsHref)}>
        <Wallet /> Budgets
      </Button>
      <Button look="quiet" disabled={!spent || save.isPending} onClick={() => save.mutate()}>
        <Download /> Export CSV
      </Button>
    </div>
  );
  return (
    <Page title="Usage" bar={bar}>
      <Stripes />
      <Sheet>
        <div className="-mb-2 flex flex-wrap items-center gap-2">
          <RangePicker shown={usage?.sums} />
          <Select
            aria-label="Group by"
            className="ml-auto"
            value={by}
            onChange={({ target }) => useView.setState({ by: target.value as Dimension })}
          >
            {Object.keys(dimensions).map((dimension) => (
              <option key={dimension} value={dimension}>
                By {dimension}
              </option>
            ))}
          </Select>
        </div>
        <div aria-busy={isPlaceholderData} className="flex flex-col gap-6">
          {error ? (
            <Failed title="The usage did not load" message={error.message} retry={refetch} />
          ) : !usage ? (
            <Loading label="Adding it up…" />
          ) : spent ? (
            <Spending usage={usage} />
          ) : (
            <NothingSpent />
          )}
        </div>
      </Sheet>
    </Page>
  );
}

function NothingSpent() {
  const ever = useView(({ range }) => range.since === "all");
  const action = ever ? (
    <Button onClick={newThread}>Start a thread</Button>
  ) : (
    <Button onClick={() => useView.setState({ range: { since: "all" } })}>Show all time</Button>
  );
  return (
    <Empty icon={ChartColumn} title={ever ? "Nothing spent yet" : "Nothing spent in this range"} action={action}>
      The dollars and tokens of every turn add up here.
    </Empty>
  );
}

const others: Key = { id: "", label: "Others", others: true };

function Spending({ usage }: { usage: Usage }) {
  const { sums, dated, step, by, measure } = usage;
  const keys = sums.rows.slice(0, stripes + 1).map(({ group }, index) => (index < stripes && group[by]) || others);
  const chart = { keys, measure, bars: barsOf(dated, step, by, keys, measure) };
  const label = `${measureLabels[measure]} by ${step} and ${by}`;
  return (
    <>
      <div className="card divide-y divide-line">
        <Totals usage={usage} />
        <div className="p-4">
          <Chart label={`${label}. The table that follows has its numbers.`} {...chart} />
          <p aria-hidden className="flex flex-wrap gap-x-4 gap-y-1 pt-2 text-sm text-muted">
            {keys.map((key, index) => (
              <span key={index} className="flex max-w-48 items-center gap-1.5">
                <Swatch index={index} />
                <span className="truncate">{key.label}</span>
              </span>
            ))}
          </p>
        </div>
        <details className="group">
          <summary className="flex h-9 cursor-default list-none items-center gap-1.5 rounded-b-xl px-4 text-sm text-muted select-none hover:text-ink [&::-webkit-details-marker]:hidden">
            <ChevronRight className="size-3 group-open:rotate-90" /> Show as a table
          </summary>
          <BarTable label={label} {...chart} />
        </details>
      </div>
      {sums.note && (
        <p className="-my-2 flex gap-2 px-1 text-sm text-muted">
          <Info className="mt-0.5 size-3.5" /> {sums.note}
        </p>
      )}
      <Breakdown by={by} rows={sums.rows} />
    </>
  );
}

/** Each total also chooses what the chart measures. */
function Totals({ usage }: { usage: Usage }) {
  const chosen = useView((view) => view.measure) ?? usage.measure;
  return (
    <div role="radiogroup" aria-label="Totals" className="grid grid-cols-3 divide-x divide-line">
      {measures.map((measure) => (
        <label
          key={measure}
          className="relative px-4 py-3 text-muted -outline-offset-2 outline-accent-ink first:rounded-tl-xl last:rounded-tr-xl hover:bg-hover has-checked:text-ink has-checked:shadow-[inset_0_-2px_var(--color-accent)] has-focus-visible:outline-2 narrow:px-3"
        >
          <input
            type="radio"
            name="measure"
            checked={measure === chosen}
            onChange={() => useView.setState({ measure })}
            className="absolute inset-0 size-full opacity-0"
          />
          <span className="block text-sm">{measureLabels[measure]}</span>{" "}
          <span className="block text-title font-semibold tabular-nums narrow:text-lg">
            {figure(usage.sums.total, measure)}
          </span>
        </label>
      ))}
    </div>
  );
}
