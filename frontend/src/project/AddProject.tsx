import { Dialog } from "@base-ui/react/dialog";
import { Tabs } from "@base-ui/react/tabs";
import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { call } from "../api/client";
import type { Project } from "../api/types";
import { closeModal, Modal } from "../ui/Modal";
import { Switch } from "../ui/Switch";
import { draftIn, trust } from "./actions";
import { CloneForm } from "./CloneForm";
import { Field, Form } from "./Form";
import { ParentField, useParent } from "./ParentField";

const ways = [
  { way: "folder", label: "Folder", Panel: FolderForm },
  { way: "clone", label: "Clone", Panel: CloneForm },
  { way: "new", label: "New folder", Panel: NewFolderForm },
  { way: "empty", label: "No folder", Panel: EmptyForm },
] as const;

export type Way = (typeof ways)[number]["way"];

export function AddProject({ first }: { first: Way }) {
  const body = useRef<HTMLDivElement>(null);
  return (
    <Modal className="top-[14%] max-w-115 p-5" initialFocus={() => body.current?.querySelector("input") ?? true}>
      <Dialog.Title className="text-lg font-semibold">Add a project</Dialog.Title>
      <Tabs.Root ref={body} defaultValue={first}>
        <Tabs.List aria-label="Start from" activateOnFocus className="my-3.5 flex rounded-lg bg-hover p-0.5">
          {ways.map(({ way, label }) => (
            <Tabs.Tab
              key={way}
              value={way}
              className="h-6.5 flex-1 rounded-md whitespace-nowrap text-muted aria-selected:bg-raised aria-selected:text-ink aria-selected:shadow-control"
            >
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {ways.map(({ way, Panel }) => (
          <Tabs.Panel key={way} value={way} tabIndex={-1} className="outline-none">
            <Panel />
          </Tabs.Panel>
        ))}
      </Tabs.Root>
    </Modal>
  );
}

function useAdding(add: () => Promise<Project>) {
  const { mutate, isPending, error } = useMutation({ mutationFn: add });
  function onSuccess({ id }: Project) {
    closeModal();
    draftIn(id);
  }
  return { pending: isPending, error: error?.message, submit: () => mutate(undefined, { onSuccess }) };
}

function FolderForm() {
  const [folder, setFolder] = useState("");
  const adding = useAdding(() => call("project.add", { folders: [folder.trim()] }));
  return (
    <Form confirm="Add folder" {...adding}>
      <p className="text-muted">{trust}</p>
      <Field label="Folder path" placeholder="~/code/my-project" value={folder} onChange={setFolder} required folder />
    </Form>
  );
}

function NewFolderForm() {
  const [name, setName] = useState("");
  const [git, setGit] = useState(true);
  const parent = useParent();
  const adding = useAdding(() => call("project.create", { dir: `${parent.trim()}/${name.trim()}`, git }));
  return (
    <Form confirm="Create" {...adding}>
      <Field label="Folder name" placeholder="my-project" value={name} onChange={setName} required />
      <ParentField />
      <div className="mt-4 flex items-center justify-between gap-4">
        <div>
          Make it a git repository
          <p className="text-sm text-muted">Diffs, commits and worktrees need one.</p>
        </div>
        <Switch label="Make it a git repository" on={git} onChange={setGit} />
      </div>
    </Form>
  );
}

function EmptyForm() {
  const [name, setName] = useState("");
  const adding = useAdding(() => call("project.add", { name, folders: [] }));
  return (
    <Form confirm="Add project" {...adding}>
      <p className="text-muted">Each of its threads gets a private folder. You can add folders to it later.</p>
      <Field label="Project name" maxLength={200} value={name} onChange={setName} required />
    </Form>
  );
}
