import { Dialog } from "@base-ui/react/dialog";
import { useMutation } from "@tanstack/react-query";
import { useRef, useState, type ReactNode } from "react";
import { call, type Input } from "../api/client";
import { queries } from "../api/queries";
import type { Rule } from "../api/types";
import { useStore } from "../state/store";
import { byActivity, titleOf } from "../thread/state";
import { Button } from "../ui/Button";
import { closeModal, Modal } from "../ui/Modal";
import { Select } from "../ui/Select";
import { effects, tools } from "./words";

type NewRule = Input<"rule.add">;

/** Edits a rule, or adds one. */
export function RuleForm({ rule: old }: { rule?: Rule }) {
  const [rule, setRule] = useState<NewRule>(old ?? { effect: "allow", tool: "shell", pattern: "" });
  const change = (part: Partial<NewRule>) => setRule({ ...rule, ...part });
  const save = useMutation({
    mutationFn: () => (old ? call("rule.edit", { ...rule, id: old.id }) : call("rule.add", rule)),
    onSuccess: () => queries.invalidateQueries({ queryKey: ["rule.list"] }),
  });
  const pattern = useRef<HTMLInputElement>(null);
  const { matches, example } = tools[rule.tool];
  return (
    <Modal className="top-[16%] max-w-115 p-5" initialFocus={pattern}>
      <form
        className="grid grid-cols-2 gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate(undefined, { onSuccess: closeModal });
        }}
      >
        <Dialog.Title className="col-span-2 text-lg font-semibold">{old ? "Edit rule" : "Add a rule"}</Dialog.Title>
        <OneOf label="Effect" options={effects} value={rule.effect} change={(effect) => change({ effect })} />
        <OneOf label="Tool" options={tools} value={rule.tool} change={(tool) => change({ tool })} />
        <div className="col-span-2">
          <Field label="Pattern">
            <input
              ref={pattern}
              required
              placeholder={example}
              autoComplete="off"
              autoCapitalize="off"
              spellCheck={false}
              value={rule.pattern}
              onChange={({ target }) => change({ pattern: target.value })}
              className="field font-mono text-sm"
            />
          </Field>
          <p className="mt-1.5 text-sm text-muted">
            It is matched against {matches}. {!rule.exact && "A * stands for anything."}
          </p>
          <label className="mt-2 flex w-fit items-center gap-2">
            <input
              type="checkbox"
              checked={rule.exact ?? false}
              onChange={({ target }) => change({ exact: target.checked })}
              className="size-3.5 accent-accent-ink outline-offset-2"
            />
            Exactly this text
          </label>
        </div>
        <Scope rule={rule} change={change} />
        {save.error && (
          <p role="alert" className="col-span-2 wrap-anywhere text-danger">
            {save.error.message}
          </p>
        )}
        <div className="col-span-2 mt-2 flex justify-end gap-2">
          <Dialog.Close render={<Button />}>Cancel</Dialog.Close>
          <Button type="submit" look="primary" disabled={save.isPending}>
            Save
          </Button>
        </div>
      </form>
    </Modal>
  );
}

function Field({ label, className = "", children }: { label: string; className?: string; children: ReactNode }) {
  return (
    <label className={`flex min-w-0 flex-col gap-1 ${className}`}>
      <span className="text-sm font-medium text-muted">{label}</span>
      {children}
    </label>
  );
}

interface OneOfProps<Value extends string> {
  label: string;
  options: Record<Value, { label: string }>;
  value: Value;
  change(value: Value): void;
}

function OneOf<Value extends string>({ label, options, value, change }: OneOfProps<Value>) {
  return (
    <Field label={label}>
      <Select value={value} onChange={({ target }) => change(target.value as Value)}>
        {Object.entries<{ label: string }>(options).map(([value, { label }]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </Select>
    </Field>
  );
}

function Scope({ rule, change }: { rule: NewRule; change(scope: Partial<NewRule>): void }) {
  const { projects, threads } = useStore((store) => store.overview);
  const listed = threads.filter(({ id, archived }) => !archived || id === rule.thread).sort(byActivity);
  const groups = {
    "In a project": projects.map(({ id, name }) => ({ id, name })),
    "In a thread": listed.map((thread) => ({ id: thread.id, name: titleOf(thread) })),
  };
  return (
    <Field label="Where" className="col-span-2">
      <Select
        value={rule.thread ?? rule.project ?? ""}
        onChange={({ target: { value } }) =>
          change({
            project: projects.find(({ id }) => id === value)?.id,
            thread: threads.find(({ id }) => id === value)?.id,
          })
        }
      >
        <option value="">Everywhere</option>
        {Object.entries(groups).map(
          ([label, places]) =>
            places.length > 0 && (
              <optgroup key={label} label={label}>
                {places.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
              </optgroup>
            ),
        )}
      </Select>
    </Field>
  );
}
