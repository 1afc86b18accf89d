import { ChevronRight, CircleAlert, CircleCheck, CircleDashed, CircleOff, RefreshCw } from "lucide-react";
import { useHarnesses, useKind } from "../api/queries";
import type { Harness } from "../api/types";
import { useSettingsEdit } from "../settings/edit";
import { Button } from "../ui/Button";
import { CommandLine } from "../ui/Copy";
import { Failed, Loading } from "../ui/Empty";
import { Section } from "../ui/Section";
import { Switch } from "../ui/Switch";
import { Scripted } from "./Scripted";

export function HarnessCheck({ title, switches }: { title: string; switches?: boolean }) {
  const { data: harnesses, error, isFetching, refetch } = useHarnesses();
  const someReady = harnesses?.some(({ ready }) => ready) ?? false;
  const again = (
    <Button look="quiet" disabled={isFetching} onClick={() => refetch()}>
      <RefreshCw className={`size-3 ${isFetching ? "animate-spin" : ""}`} />
      Check again
    </Button>
  );
  return (
    <Section title={title} action={again}>
      {error ? (
        <Failed title="The check failed" message={error.message} retry={refetch} />
      ) : (
        (harnesses?.map((harness) => (
          <Finding key={harness.name} harness={harness} optional={someReady} switches={switches} />
        )) ?? <Loading label="Looking for harnesses…" />)
      )}
    </Section>
  );
}

const payers = {
  subscription: "Signed in · Paid by a subscription",
  "api-key": "Signed in · Paid by an API key",
};

const sights: Record<Harness["sight"], string> = {
  all: "every tool call",
  "asked-only": "only the calls that it asks about",
  none: "none of its tool calls",
};

const factsOf = ({ billing, sight, terminalSight }: Harness) =>
  [
    billing && payers[billing],
    `Osmia checks ${sights[sight]}${terminalSight && terminalSight !== sight ? `, and in its terminal ${sights[terminalSight]}` : ""}`,
  ]
    .filter(Boolean)
    .join(" · ");

function verdictOf({ enabled, ready, installed }: Harness) {
  if (!enabled) return [CircleOff, "text-muted", "Off"] as const;
  if (ready) return [CircleCheck, "text-good", "Ready"] as const;
  return installed
    ? ([CircleAlert, "text-accent-ink", "Not ready"] as const)
    : ([CircleDashed, "text-muted", "Not installed"] as const);
}

/** An optional harness keeps its instructions folded, since another one is ready. */
function Finding({ harness, optional, switches }: { harness: Harness; optional: boolean; switches?: boolean }) {
  const [Icon, tone, verdict] = verdictOf(harness);
  return (
    <div role="group" aria-label={harness.label} className="px-4 py-3">
      <div className="flex items-center gap-2">
        <span className="shrink-0 font-medium">{harness.label}</span>
        {harness.scripted && <Scripted />}
        <span title={harness.path} className="truncate text-muted">
          {harness.version}
        </span>
        <span className={`ml-auto flex shrink-0 items-center gap-1.5 ${tone}`}>
          <Icon className="size-3.5" />
          {verdict}
        </span>
        {switches && <OnOff harness={harness} />}
      </div>
      {harness.enabled && harness.installed && <p className="mt-0.5 text-sm text-muted">{factsOf(harness)}</p>}
      {harness.enabled && !harness.ready && (
        <details open={!optional || (switches && harness.installed)} className="group mt-0.5">
          <summary className="flex w-fit cursor-default list-none items-center gap-1 rounded-sm text-sm text-muted hover:text-ink [&::-webkit-details-marker]:hidden">
            How to set it up
            <ChevronRight className="size-3 transition-transform group-open:rotate-90" />
          </summary>
          <p className="mt-1.5 wrap-anywhere">{harness.problem}</p>
          {harness.fix && (
            <div className="mt-2 mb-1">
              <CommandLine command={harness.fix} />
            </div>
          )}
        </details>
      )}
    </div>
  );
}

function OnOff({ harness }: { harness: Harness }) {
  const edit = useSettingsEdit();
  // The kinds are read again at once, while a check takes seconds.
  const { name, label, enabled } = useKind(harness.name) ?? harness;
  return (
    <span className="ml-2">
      <Switch label={`Use ${label}`} on={enabled} onChange={(on) => edit({ enabled: { [name]: on } })} />
    </span>
  );
}
