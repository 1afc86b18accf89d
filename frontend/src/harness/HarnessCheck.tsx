import { CircleAlert, CircleCheck, CircleDashed, RefreshCw } from "lucide-react";
import { useHarnesses } from "../api/queries";
import type { Harness } from "../api/types";
import { Button } from "../ui/Button";
import { CommandLine } from "../ui/Copy";
import { Failed, Loading } from "../ui/Empty";
import { Section } from "../ui/Section";
import { Scripted } from "./Scripted";

export function HarnessCheck({ title }: { title: string }) {
  const { data: harnesses, error, isFetching, refetch } = useHarnesses();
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
        (harnesses?.map((harness) => <Finding key={harness.name} harness={harness} />) ?? (
          <Loading label="Looking for harnesses…" />
        ))
      )}
    </Section>
  );
}

function Finding({ harness }: { harness: Harness }) {
  const [Icon, tone, verdict] = harness.ready
    ? [CircleCheck, "text-good", "Ready"]
    : harness.installed
      ? [CircleAlert, "text-accent-ink", "Not ready"]
      : [CircleDashed, "text-muted", "Not installed"];
  return (
    <div className="px-4 py-3">
      <div className="flex items-center gap-2">
        <span className="font-medium">{harness.label}</span>
        {harness.scripted && <Scripted />}
        <span title={harness.path} className="truncate text-muted">
          {harness.version}
        </span>
        <span className={`ml-auto flex shrink-0 items-center gap-1.5 ${tone}`}>
          <Icon className="size-3.5" />
          {verdict}
        </span>
      </div>
      {harness.problem && <p className="mt-1 wrap-anywhere text-muted">{harness.problem}</p>}
      {harness.fix && (
        <div className="mt-2.5 mb-1">
          <CommandLine command={harness.fix} />
        </div>
      )}
    </div>
  );
}
