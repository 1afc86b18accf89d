import type { Conversation } from "../api/types";
import { Button } from "../ui/Button";
import { compact } from "../ui/format";
import { ButtonMenu, type Action } from "../ui/Menu";

/** From this percentage on, the meter is coloured and shows its number. */
const nearlyFull = 75;

export function ContextMeter({ context, actions }: { context: Conversation["context"]; actions: Action[] }) {
  if (!context?.used) return null;
  const percent = context.size ? Math.min(100, Math.round((100 * context.used) / context.size)) : undefined;
  const words = percent === undefined ? `${compact(context.used)} tokens` : `${percent}% full`;
  const warn = (percent ?? 0) >= nearlyFull;
  const trigger = (
    <Button
      look="quiet"
      aria-label={`Context: ${words}`}
      title={`Context: ${words}`}
      className={`gap-1! px-1.5! text-sm tabular-nums data-popup-open:bg-hover ${warn ? "text-accent-ink!" : ""}`}
    >
      {percent === undefined ? compact(context.used) : <Ring percent={percent} />}
      {warn && `${percent}%`}
    </Button>
  );
  const heading = (
    <>
      <span className="block text-base font-medium text-ink">Context: {words}</span>
      {context.size > 0 && `${compact(context.used)} of ${compact(context.size)} tokens`}
    </>
  );
  return <ButtonMenu trigger={trigger} heading={heading} actions={actions} align="end" />;
}

function Ring({ percent }: { percent: number }) {
  return (
    <svg aria-hidden viewBox="0 0 16 16" className="size-4 -rotate-90 fill-none stroke-current stroke-[2.5]">
      <circle cx="8" cy="8" r="6.25" opacity="0.25" />
      <circle cx="8" cy="8" r="6.25" pathLength="100" strokeDasharray={`${Math.max(percent, 3)} 100`} />
    </svg>
  );
}
