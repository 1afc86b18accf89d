import { useMutation } from "@tanstack/react-query";
import { Check, TriangleAlert } from "lucide-react";
import { useEffect, useEffectEvent, useId, useState, type ReactNode } from "react";
import { Line } from "../settings/Line";
import { Failed, Loading } from "../ui/Empty";
import { baseName, sentence } from "../ui/format";
import { Section } from "../ui/Section";
import { report } from "../ui/toast";
import { ActionList } from "./ActionList";
import { literal } from "./Form";
import type { ConfigFile } from "./run";
import { useConfig, type Save } from "./useConfig";

/** Everything in a folder's project file. The children head it. */
export function FolderConfig({ folder, children }: { folder: string; children: ReactNode }) {
  const { file, error, refetch, save } = useConfig(folder);
  return (
    <>
      <Section title="Project file">
        {children}
        {error ? (
          <Failed title="This folder cannot be read" message={error.message} retry={refetch} />
        ) : file ? (
          <Facts file={file} />
        ) : (
          <Loading label="Reading the project file…" />
        )}
      </Section>
      {file && !error && (
        <>
          <ActionList actions={file.config.actions ?? []} save={save} />
          <Worktrees key={folder} config={file.config} save={save} />
        </>
      )}
    </>
  );
}

function Facts({ file }: { file: ConfigFile }) {
  const detail = file.version
    ? "Changes below are saved to it. Commit it to share them."
    : "Your first change makes it.";
  return (
    <>
      <Line label="File" detail={detail}>
        <code title={file.path}>{baseName(file.path)}</code>
      </Line>
      {file.problem && (
        <p role="alert" className="flex gap-2.5 rounded-b-xl bg-accent-wash px-4 py-3 wrap-anywhere">
          <TriangleAlert className="mt-0.5 text-accent-ink" />
          {sentence(file.problem)}
        </p>
      )}
    </>
  );
}

const lines = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);

function Worktrees({ config, save }: { config: ConfigFile["config"]; save: Save }) {
  const { setup = "", teardown = "", setupTimeoutSeconds } = config.scripts;
  return (
    <Section title="Worktrees">
      <Setting
        label="Files to copy"
        detail="Copied into each new worktree. One path or pattern a line."
        value={config.preservePatterns.join("\n")}
        save={(text) => save(() => ({ preservePatterns: lines(text) }))}
      />
      <Setting
        label="Setup script"
        detail="Runs in each new worktree, in a terminal. $OSMIA_PORT is the first of its ten ports."
        placeholder="npm ci"
        value={setup}
        save={(setup) => save(() => ({ setup }))}
      />
      <Setting
        label="Setup time limit"
        detail="In seconds."
        short
        value={String(setupTimeoutSeconds)}
        // The daemon refuses 0 with the range that it takes.
        save={(text) => save(() => ({ setupTimeoutSeconds: /^\s*\d{1,9}\s*$/.test(text) ? Number(text) : 0 }))}
      />
      <Setting
        label="Teardown script"
        detail="Runs before a worktree is removed."
        placeholder="docker compose down"
        value={teardown}
        save={(teardown) => save(() => ({ teardown }))}
      />
    </Section>
  );
}

interface SettingProps {
  label: string;
  detail: string;
  placeholder?: string;
  /** One short line, beside its label. */
  short?: boolean;
  value: string;
  save(text: string): Promise<unknown>;
}

/** Saved when the keyboard leaves it. What is refused stays as typed, with the reason. */
function Setting({ label, detail, placeholder, short, value, save }: SettingProps) {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const saving = useMutation({
    mutationFn: save,
    onSuccess: (_, sent) => setTyped((now) => (now === sent ? undefined : now)),
  });
  const unsent = typed !== undefined && typed !== value && !(saving.isPending && saving.variables === typed);
  const commit = () => unsent && saving.mutate(typed);
  // A shortcut can leave the page with the keyboard still here.
  const leave = useEffectEvent(() => unsent && !saving.isError && save(typed).catch(report));
  useEffect(() => () => void leave(), []);
  const text = typed ?? value;
  const field = {
    ...literal,
    id,
    placeholder,
    value: text,
    "aria-invalid": saving.isError,
    onBlur: commit,
    onChange(event: { target: { value: string } }) {
      setTyped(event.target.value);
      if (!saving.isPending) saving.reset();
    },
  };
  return (
    <div className="flex flex-wrap items-center gap-x-6 gap-y-2 px-4 py-3">
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <label htmlFor={id}>{label}</label>
          {saving.isSuccess && saving.variables.trim() === text.trim() && (
            <span role="status" className="flex items-center gap-1 text-sm text-muted">
              <Check className="size-3" />
              Saved
            </span>
          )}
        </div>
        <p className="text-sm text-muted">{detail}</p>
      </div>
      {short ? (
        <input
          {...field}
          inputMode="numeric"
          className="field w-20 text-right"
          onKeyDown={(event) => event.key === "Enter" && commit()}
        />
      ) : (
        <textarea
          {...field}
          rows={Math.min(14, Math.max(2, text.split("\n").length))}
          className="field h-auto resize-none py-1.5 font-mono text-sm"
        />
      )}
      {saving.error && (
        <p role="alert" className="w-full wrap-anywhere text-danger">
          {saving.error.message}
        </p>
      )}
    </div>
  );
}
