import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleAlert, Files } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import type { Schedule } from "../api/types";
import { Field, literal } from "../project/Form";
import { count, sentence } from "../ui/format";
import { Select } from "../ui/Select";
import { Switch } from "../ui/Switch";

type Trigger = NonNullable<Schedule["trigger"]>;

interface Props {
  value: Trigger;
  onChange(trigger: Trigger): void;
}

export function TriggerFields(props: Props) {
  return (
    <div className="-mt-3 flex flex-col">
      {props.value.kind === "webhook" ? <WebhookFields {...props} /> : <FileFields {...props} />}
    </div>
  );
}

const listOf = (text: string, separator: RegExp) =>
  text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

function WebhookFields({ value, onChange }: Props) {
  // The list alone would lose a comma as soon as it is typed.
  const [events, setEvents] = useState(value.events?.join(", ") ?? "");
  return (
    <>
      <Field
        label="Events"
        placeholder="All of them, or some such as push, issues.opened"
        value={events}
        onChange={(text) => {
          setEvents(text);
          onChange({ ...value, events: listOf(text, /[\s,]+/) });
        }}
      />
      <p className="mt-1 text-sm text-muted">Its address and secret are on the schedule’s page, once it is saved.</p>
      <div className="mt-3 flex items-center gap-4">
        <div className="min-w-0 flex-1">
          <p>Trust what it sends</p>
          <p className="text-sm text-muted">
            {value.trusted
              ? "Runs get their thread’s own permissions. Whoever can write an issue or a commit there can mislead them."
              : "Runs ask before anything but reading their own folders."}
          </p>
        </div>
        <Switch
          label="Trust what it sends"
          on={!!value.trusted}
          onChange={(trusted) => onChange({ ...value, trusted })}
        />
      </div>
    </>
  );
}

const rests = [2, 10, 60, 300, 1800];

function FileFields({ value, onChange }: Props) {
  const { folder = "", globs, quiet = 2 } = value;
  const [patterns, setPatterns] = useState(globs?.join("\n") ?? "");
  // A half-typed path is not looked into: on a Mac, that could ask for access to every folder on the way.
  const [held, setHeld] = useState<string>();
  const looked = (held ?? folder).trim();
  return (
    <>
      <Field
        label="Folder"
        folder
        placeholder="~/notes"
        value={folder}
        onChange={(folder) => onChange({ ...value, folder })}
        onFocus={() => setHeld(folder)}
        onBlur={() => setHeld(undefined)}
      />
      <label className="mt-3">
        <span className="mb-1 block text-sm text-muted">Patterns, one on each line</span>
        <textarea
          rows={2}
          placeholder={"Every file, or only some: **/*.md\nLeave some out: !drafts"}
          {...literal}
          value={patterns}
          onChange={({ target }) => {
            setPatterns(target.value);
            onChange({ ...value, globs: listOf(target.value, /\n/) });
          }}
          className="field block h-auto py-1.5"
        />
      </label>
      {looked && <Matches folder={looked} globs={globs} />}
      <label className="mt-3 flex items-center justify-between gap-4">
        Run once they have rested for
        <Select value={quiet} onChange={({ target }) => onChange({ ...value, quiet: Number(target.value) })}>
          {[...new Set([...rests, quiet])]
            .sort((a, b) => a - b)
            .map((seconds) => (
              <option key={seconds} value={seconds}>
                {seconds % 60 ? count(seconds, "second") : count(seconds / 60, "minute")}
              </option>
            ))}
        </Select>
      </label>
    </>
  );
}

function Matches({ folder, globs }: { folder: string; globs?: string[] }) {
  const { data } = useQuery({
    queryKey: ["trigger.preview", folder, globs],
    queryFn: ({ signal }) => call("trigger.preview", { folder, globs }, signal).catch((error: Error) => error),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <div role="status" className="mt-2 flex min-h-9 gap-2 rounded-lg bg-sunken px-3 py-2 wrap-anywhere">
      {data instanceof Error ? (
        <>
          <CircleAlert className="mt-0.5 text-danger" /> {sentence(data.message)}
        </>
      ) : (
        data && (
          <>
            <Files className="mt-0.5 text-accent-ink" />
            <p className="min-w-0">
              <span className="font-medium">{data.files ? count(data.files, "file") : "No file yet"}</span>{" "}
              <span className="text-muted">
                · {data.sample.join(", ") || "one that matches will start a run"}
                {data.files > data.sample.length && ", …"}
              </span>
            </p>
          </>
        )
      )}
    </div>
  );
}
