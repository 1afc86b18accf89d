import { useState } from "react";
import { amount, type Measure } from "../budget/limits";
import { useNarrow } from "../ui/media";
import { dateLabel, ticksFor, type Bar, type Key } from "./report";
import { stripeFill, Swatch } from "./Stripe";

interface Props {
  label: string;
  bars: Bar[];
  keys: Key[];
  measure: Measure;
}

const percent = (share: number) => `${100 * share}%`;

/** Stacked bars. Lengths are percentages, so it fits any width without being measured. */
export function Chart({ label, bars, keys, measure }: Props) {
  const [pointed, setPointed] = useState<number>();
  const labelEvery = Math.ceil(bars.length / (useNarrow() ? 4 : 8));
  const ticks = ticksFor(Math.max(...bars.map(({ total }) => total)), measure === "usd" ? 0.01 : 1);
  const top = ticks.at(-1) ?? 1;
  const slot = 1 / bars.length;
  const shown = pointed === undefined ? undefined : bars[pointed];
  return (
    <div className="relative mt-2 mr-2 mb-6 ml-12" onPointerLeave={() => setPointed(undefined)}>
      <svg role="img" aria-label={label} className="h-48 w-full overflow-visible fill-muted text-xs tabular-nums">
        {ticks.map((tick) => (
          <svg key={tick} y={percent(1 - tick / top)} className="overflow-visible">
            <line x2="100%" className={tick ? "stroke-line" : "stroke-faint"} />
            <text x={-8} dy="0.35em" textAnchor="end">
              {amount(measure, tick).replace(/\.00$/, "")}
            </text>
          </svg>
        ))}
        {bars.map((bar, index) => (
          <svg
            key={bar.date}
            x={percent(index * slot)}
            width={percent(slot)}
            className="overflow-visible"
            onPointerEnter={() => setPointed(index)}
          >
            <rect width="100%" height="100%" className={index === pointed ? "fill-hover" : "fill-transparent"} />
            <Stack parts={bar.parts.map((part) => part / top)} among={bars.length} />
            {(bars.length - 1 - index) % labelEvery === 0 && (
              <text x="50%" y="100%" dy={17} textAnchor="middle">
                {dateLabel(bar.date)}
              </text>
            )}
          </svg>
        ))}
      </svg>
      {shown && <Readout bar={shown} keys={keys} measure={measure} onLeft={bars.indexOf(shown) * slot >= 0.5} />}
    </div>
  );
}

function Stack({ parts, among }: { parts: number[]; among: number }) {
  const width = Math.min(0.74, among / 12);
  return parts.map(
    (part, index) =>
      part > 0 && (
        <rect
          key={index}
          x={percent((1 - width) / 2)}
          y={percent(parts.slice(0, index + 1).reduce((left, below) => left - below, 1))}
          width={percent(width)}
          height={percent(part)}
          fill={stripeFill(index)}
          // A line between the parts would hide a thin one, or a narrow bar.
          className={part > 0.015 && among <= 45 ? "stroke-raised stroke-[0.75]" : undefined}
        />
      ),
  );
}

function Readout({ bar, keys, measure, onLeft }: Pick<Props, "keys" | "measure"> & { bar: Bar; onLeft: boolean }) {
  return (
    <div
      aria-hidden
      className={`popup pointer-events-none absolute top-0 w-56 max-w-3/5 p-2.5 text-sm tabular-nums ${onLeft ? "left-0" : "right-0"}`}
    >
      <p className="flex justify-between gap-2 font-semibold">
        {dateLabel(bar.date, true)} <span>{amount(measure, bar.total)}</span>
      </p>
      {bar.parts.map(
        (part, index) =>
          part > 0 && (
            <p key={index} className="mt-1 flex items-center gap-2">
              <Swatch index={index} />
              <span className="flex-1 truncate text-muted">{keys[index]?.label}</span>
              {amount(measure, part)}
            </p>
          ),
      )}
    </div>
  );
}
