import { useCall, useKinds } from "../api/queries";
import type { HarnessKind, Mode } from "../api/types";
import { modes } from "../composer/ModePicker";
import { Failed, Loading } from "../ui/Empty";
import { Section } from "../ui/Section";
import { Select } from "../ui/Select";
import { Switch } from "../ui/Switch";
import { useSettingsEdit } from "./edit";
import { EditorLine } from "./Editor";
import { Line } from "./Line";

const thresholds = [0, 50, 60, 70, 80, 85, 90, 95];

export function Defaults() {
  const { data: settings, error, refetch } = useCall("settings.get", {});
  const edit = useSettingsEdit();
  if (error) return <Failed title="The settings did not load" message={error.message} retry={refetch} />;
  if (!settings) return <Loading label="Reading the settings…" />;
  return (
    <>
      <Section title="New threads">
        <HarnessLine label="Default harness" value={settings.harness} change={(harness) => edit({ harness })} />
        <Line label="Default permissions" detail={modes.find(({ value }) => value === settings.permissions)?.detail}>
          <Select
            aria-label="Default permissions"
            value={settings.permissions}
            onChange={({ target }) => edit({ permissions: target.value as Mode })}
          >
            {modes.map(({ value, label }) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Line>
        <Line label="Automatic titles" detail="A small model names a thread whose first prompt is long.">
          <Switch label="Automatic titles" on={settings.autoTitles} onChange={(autoTitles) => edit({ autoTitles })} />
        </Line>
      </Section>
      <Section title="While agents work">
        <Line label="Keep awake" detail="The machine does not go to sleep during a turn, unless you close its lid.">
          <Switch label="Keep awake" on={settings.keepAwake} onChange={(keepAwake) => edit({ keepAwake })} />
        </Line>
        <HarnessLine
          label="Fallback harness"
          detail="It takes over, with a brief, when a harness reaches its usage limit."
          none="Wait for the reset"
          value={settings.fallback}
          change={(fallback) => edit({ fallback })}
        />
        <Line label="Automatic handoff" detail="A conversation whose context is this full moves to a fresh session.">
          <Select
            aria-label="Automatic handoff"
            value={settings.handoffAt}
            onChange={({ target }) => edit({ handoffAt: Number(target.value) })}
          >
            {[...new Set([...thresholds, settings.handoffAt])]
              .sort((a, b) => a - b)
              .map((percent) => (
                <option key={percent} value={percent}>
                  {percent ? `At ${percent}%` : "Never"}
                </option>
              ))}
          </Select>
        </Line>
        <HarnessLine
          label="Reviewer"
          detail="Under Allow edits, its small model may allow undecided calls. Your rules come first."
          none="None"
          fits={({ can }) => can.jobs}
          value={settings.reviewer}
          change={(reviewer) => edit({ reviewer })}
        />
      </Section>
      <Section title="Changes">
        <EditorLine value={settings.editor} />
      </Section>
    </>
  );
}

interface HarnessLineProps {
  label: string;
  detail?: string;
  /** What choosing no harness is called, if that is allowed. */
  none?: string;
  fits?(kind: HarnessKind): boolean;
  value: string;
  change(name: string): void;
}

function HarnessLine({ label, detail, none, fits = () => true, value, change }: HarnessLineProps) {
  const kinds = useKinds()?.filter((kind) => kind.name === value || (kind.enabled && !kind.scripted && fits(kind)));
  return (
    <Line label={label} detail={detail}>
      <Select aria-label={label} value={value} onChange={({ target }) => change(target.value)}>
        {none && <option value="">{none}</option>}
        {kinds?.map(({ name, label, enabled }) => (
          <option key={name} value={name}>
            {enabled ? label : `${label} (off)`}
          </option>
        ))}
      </Select>
    </Line>
  );
}
