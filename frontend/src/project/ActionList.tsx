import { Dialog } from "@base-ui/react/dialog";
import { useMutation } from "@tanstack/react-query";
import { ArrowUp, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { Button, IconButton } from "../ui/Button";
import { closeModal, Modal, showModal } from "../ui/Modal";
import { Section } from "../ui/Section";
import { offerUndo, report } from "../ui/toast";
import { Field, Form, literal } from "./Form";
import { iconFor, icons } from "./icons";
import type { ProjectAction } from "./run";
import type { Save } from "./useConfig";

/** Puts an action in the place of an old one, which is found as the list is by then. Either may be missing. */
function swap(list: ProjectAction[], old?: ProjectAction, next?: ProjectAction, shift = 0) {
  const at = list.findIndex(({ name, command }) => name === old?.name && command === old.command);
  const rest = list.filter((_, index) => index !== at);
  if (next) rest.splice(at < 0 ? rest.length : Math.max(0, at + shift), 0, next);
  return rest;
}

export function ActionList({ actions, save }: { actions: ProjectAction[]; save: Save }) {
  const change = (old?: ProjectAction, next?: ProjectAction, shift?: number) =>
    save(({ actions = [] }) => ({ actions: swap(actions, old, next, shift) }));
  const edit = (old?: ProjectAction) => showModal(<ActionForm action={old} submit={(next) => change(old, next)} />);
  async function remove(action: ProjectAction, index: number) {
    await change(action);
    offerUndo(`Removed ${action.name}`, () =>
      save(({ actions = [] }) => ({ actions: actions.toSpliced(index, 0, action) })),
    );
  }
  return (
    <Section title="Actions" action={<Button onClick={() => edit()}>Add an action…</Button>}>
      {actions.map((action, index) => {
        const { icon: Icon } = iconFor(action.icon);
        return (
          <div key={index} role="group" aria-label={action.name} className="flex items-center py-2 pr-2.5 pl-4">
            <Icon className="text-muted" />
            <div className="mx-3 min-w-0 flex-1">
              <p className="truncate">{action.name}</p>
              <code className="block truncate text-sm text-muted">{action.command}</code>
            </div>
            {index > 0 && (
              <IconButton label="Move up" icon={ArrowUp} onClick={() => change(action, action, -1).catch(report)} />
            )}
            <IconButton label="Edit action" icon={Pencil} onClick={() => edit(action)} />
            <IconButton label="Remove action" icon={Trash2} onClick={() => remove(action, index).catch(report)} />
          </div>
        );
      })}
      {actions.length === 0 && (
        <p className="px-4 py-3 text-muted">An action is a button on a thread's toolbar that runs a command.</p>
      )}
    </Section>
  );
}

function ActionForm({ action, submit }: { action?: ProjectAction; submit(action: ProjectAction): Promise<unknown> }) {
  const [name, setName] = useState(action?.name ?? "");
  const [command, setCommand] = useState(action?.command ?? "");
  const [icon, setIcon] = useState(action?.icon);
  const saving = useMutation({ mutationFn: () => submit({ name: name.trim(), command, icon }), onSuccess: closeModal });
  return (
    <Modal className="top-[14%] max-w-115 p-5">
      <Dialog.Title className="text-lg font-semibold">{action ? "Edit action" : "Add an action"}</Dialog.Title>
      <Form confirm="Save" pending={saving.isPending} error={saving.error?.message} submit={saving.mutate}>
        <Field label="Name" placeholder="Dev server" value={name} onChange={setName} required />
        <label className="mt-3 block">
          <span className="mb-1 block text-sm text-muted">Command, typed into your own shell</span>
          <textarea
            {...literal}
            required
            rows={3}
            placeholder="npm run dev"
            value={command}
            onChange={(event) => setCommand(event.target.value)}
            className="field block h-auto resize-none py-1.5 font-mono text-sm"
          />
        </label>
        <div role="group" aria-label="Icon" className="mt-3 flex flex-wrap gap-1">
          {icons.map((choice) => (
            <IconButton
              key={choice.name}
              label={choice.label}
              icon={choice.icon}
              aria-pressed={choice === iconFor(icon)}
              onClick={() => setIcon(choice.name)}
            />
          ))}
        </div>
      </Form>
    </Modal>
  );
}
