import { Select } from "../ui/Select";
import { useView, type Range } from "./view";

const presets: (Range & { label: string })[] = [
  { label: "Today", since: "today" },
  { label: "Last 7 days", since: "7d" },
  { label: "Last 30 days", since: "30d" },
  { label: "Last 90 days", since: "90d" },
  { label: "This month", since: "month" },
  { label: "Last month", since: "last-month", until: "last-month" },
  { label: "Last 12 months", since: "12mo" },
  { label: "All time", since: "all" },
];

const earliest = "2000-01-01";
const latest = "2099-12-31";

const setRange = ({ since, until }: Range) => useView.setState({ range: { since, until } });

/** Dates of the owner's own begin as those that are shown. */
export function RangePicker({ shown }: { shown: Range | undefined }) {
  const range = useView((view) => view.range);
  const preset = presets.find(({ since }) => since === range.since);
  return (
    <>
      <Select
        aria-label="Range"
        value={preset?.since ?? ""}
        onChange={({ target }) => setRange(presets.find(({ since }) => since === target.value) ?? shown ?? range)}
      >
        {presets.map(({ label, since }) => (
          <option key={since} value={since}>
            {label}
          </option>
        ))}
        <option value="">Choose dates</option>
      </Select>
      {!preset && (
        <span className="flex items-center gap-2 text-muted narrow:order-last">
          <DateField label="First day" value={range.since} change={(since) => setRange({ ...range, since })} />
          to
          <DateField label="Last day" value={range.until} change={(until) => setRange({ ...range, until })} />
        </span>
      )}
    </>
  );
}

/** A date that is half typed, as with the year 0020, changes nothing. */
function DateField({ label, value, change }: { label: string; value?: string; change(date: string): void }) {
  return (
    <input
      type="date"
      aria-label={label}
      required
      min={earliest}
      max={latest}
      defaultValue={value}
      onChange={({ target }) => target.validity.valid && change(target.value)}
      className="field h-7 w-auto text-ink narrow:h-8"
    />
  );
}
