import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useCall } from "../api/queries";
import { HarnessCheck } from "../harness/HarnessCheck";
import { Page, Sheet } from "../shell/Page";
import { usePrefs } from "../state/prefs";
import { Failed, Loading } from "../ui/Empty";
import { Section } from "../ui/Section";
import { Rules } from "./Rules";
import { themes } from "./themes";

export function SettingsPage() {
  return (
    <Page title="Settings">
      <Sheet>
        <HarnessCheck title="Harnesses" />
        <Rules />
        <Section title="Appearance">
          <Line label="Theme">
            <ThemeSwitch />
          </Line>
        </Section>
        <Section title="Daemon">
          <DaemonFacts />
        </Section>
      </Sheet>
    </Page>
  );
}

function Line({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="flex min-h-11 items-center justify-between gap-6 px-4 py-2">
      <span className="shrink-0">{label}</span>
      <div className="min-w-0 text-right wrap-anywhere text-muted">{children}</div>
    </div>
  );
}

function ThemeSwitch() {
  const chosen = usePrefs((prefs) => prefs.theme);
  return (
    <div role="radiogroup" aria-label="Theme" className="flex rounded-lg bg-hover p-0.5">
      {themes.map(({ theme, label, icon: Icon }) => (
        <label
          key={theme}
          className="relative flex h-6.5 items-center gap-1.5 rounded-md px-2.5 whitespace-nowrap outline-accent-ink select-none has-checked:bg-raised has-checked:text-ink has-checked:shadow-control has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name="theme"
            checked={theme === chosen}
            onChange={() => usePrefs.setState({ theme })}
            className="absolute inset-0 size-full opacity-0"
          />
          <Icon className="size-3.5" />
          {label}
        </label>
      ))}
    </div>
  );
}

function DaemonFacts() {
  const { data: status, error, refetch } = useCall("daemon.status", {});
  if (error) return <Failed title="The daemon's status is unknown" message={error.message} retry={refetch} />;
  if (!status) return <Loading label="Asking the daemon…" />;
  return (
    <>
      {status.warnings.map((warning) => (
        <p key={warning} className="flex gap-2.5 bg-accent-wash px-4 py-3 wrap-anywhere first:rounded-t-xl">
          <TriangleAlert className="mt-0.5 text-accent-ink" />
          {warning}
        </p>
      ))}
      <Line label="Version">{status.version}</Line>
      <Line label="Address">{status.url}</Line>
      <Line label="Process">{status.pid}</Line>
      <Line label={status.demo ? "Throwaway demo profile" : "Data folder"}>{status.home}</Line>
    </>
  );
}
