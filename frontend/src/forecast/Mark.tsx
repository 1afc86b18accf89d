import { GitCompareArrows } from "lucide-react";
import { otherSide, useForecast } from "./forecast";

/** Beside a thread's title, while its work would conflict. */
export function ForecastMark({ thread }: { thread: string }) {
  const clashes = useForecast(thread)?.clashes;
  if (!clashes?.length) return null;
  const label = `Would conflict with ${clashes.map(otherSide).join(", ")}`;
  return (
    <span role="img" aria-label={label} title={label} className="shrink-0 text-accent-ink">
      <GitCompareArrows className="size-3.5" />
    </span>
  );
}
