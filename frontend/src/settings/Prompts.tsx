import { useMutation } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Settings } from "../api/types";
import { Button } from "../ui/Button";
import { Section } from "../ui/Section";
import { Tag } from "../ui/Tag";
import { offerUndo } from "../ui/toast";
import { editSettings } from "./edit";

type Name = keyof Settings["prompts"];

const prompts: [Name, label: string, detail: string][] = [
  ["review", "Review", "What reviewers look for."],
  ["feedback", "Address feedback", "How an agent answers comments and failing checks."],
  ["commit", "Commit message", "How a commit's message is drafted."],
  ["description", "Pull request description", "How a title and a description are drafted."],
];

/** What is typed and not yet saved. It survives a reload. */
const useTyped = create<Partial<Record<Name, string>>>()(persist(() => ({}), { name: "osmia.prompts" }));

export function Prompts({ settings }: { settings: Settings }) {
  return (
    <Section title="Prompts">
      {prompts.map(([name, label, detail]) => (
        <Prompt
          key={name}
          {...{ name, label, detail }}
          saved={settings.prompts[name]}
          usual={settings.defaultPrompts[name]}
        />
      ))}
    </Section>
  );
}

function Prompt({
  name,
  label,
  detail,
  saved,
  usual,
}: { name: Name } & Record<"label" | "detail" | "saved" | "usual", string>) {
  const text = useTyped((typed) => typed[name]) ?? saved;
  const dirty = text !== saved;
  const [open, setOpen] = useState(dirty);
  const type = (text?: string) => useTyped.setState({ [name]: text });
  const write = (text: string) => editSettings({ prompts: { [name]: text } });
  const save = useMutation({ mutationFn: write, onSuccess: () => type() });
  const reset = () => save.mutate("", { onSuccess: () => offerUndo("Reset the prompt", () => write(text)) });
  return (
    <div role="group" aria-label={`${label} prompt`}>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex w-full items-center gap-2 rounded-xl px-4 py-2 text-left"
      >
        <span className="min-w-0 flex-1">
          {label}
          <span className="block text-sm text-muted">{detail}</span>
        </span>
        {dirty ? <Tag>Not saved</Tag> : saved !== usual && <Tag>Edited</Tag>}
        <ChevronRight className={`size-3 text-muted ${open ? "rotate-90" : ""}`} />
      </button>
      {open && (
        <fieldset disabled={save.isPending} className="flex min-w-0 flex-col gap-2 px-4 pb-3">
          <textarea
            aria-label={label}
            rows={10}
            value={text}
            onChange={({ target }) => type(target.value)}
            className="field h-auto resize-y py-2"
          />
          {save.error && (
            <p role="alert" className="wrap-anywhere text-danger">
              {save.error.message}
            </p>
          )}
          <div className="flex flex-wrap items-center justify-end gap-1.5">
            <p className="flex-[1_1_12rem] text-sm text-muted">Osmia adds the material and the form of the answer.</p>
            <Button look="quiet" disabled={saved === usual} onClick={reset}>
              Reset to default
            </Button>
            {dirty && (
              <Button
                look="quiet"
                onClick={() => (type(), offerUndo("Discarded what you typed", async () => type(text)))}
              >
                Revert
              </Button>
            )}
            <Button look="primary" disabled={!dirty} onClick={() => save.mutate(text)}>
              Save
            </Button>
          </div>
        </fieldset>
      )}
    </div>
  );
}
