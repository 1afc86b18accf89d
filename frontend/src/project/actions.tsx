import { FolderMinus, Pencil, SquarePen } from "lucide-react";
import { call } from "../api/client";
import { desktop } from "../api/desktop";
import type { Project } from "../api/types";
import { usePrefs } from "../state/prefs";
import { newThread } from "../thread/actions";
import type { Action } from "../ui/Menu";
import { Ask, showModal } from "../ui/Modal";

export function draftIn(project: string) {
  usePrefs.setState({ project });
  newThread();
}

async function add(folder: string) {
  draftIn((await call("project.add", { folders: [folder] })).id);
}

export async function addFolder() {
  if (desktop) {
    const folder = await desktop.PickFolder();
    if (folder) await add(folder);
    return;
  }
  showModal(
    <Ask
      title="Add a folder"
      description="Agents work in this folder and may run its scripts and hooks, so add only one that you trust."
      field={{ label: "Folder path", placeholder: "~/code/my-project" }}
      confirm="Add folder"
      submit={add}
    />,
  );
}

export function projectActions({ id: project, name }: Project): Action[] {
  const rename = (
    <Ask
      title="Rename project"
      field={{ label: "Name", value: name, maxLength: 200 }}
      confirm="Rename"
      submit={(name) => call("project.edit", { project, name })}
    />
  );
  const remove = (
    <Ask
      title={`Remove “${name}”?`}
      description="Its permission rules go with it. Its threads and the folder on disk stay."
      confirm="Remove"
      danger
      submit={() => call("project.remove", { project })}
    />
  );
  return [
    { label: "New thread", icon: SquarePen, run: () => draftIn(project) },
    { label: "Rename project…", icon: Pencil, run: () => showModal(rename) },
    { label: "Remove project…", icon: FolderMinus, danger: true, run: () => showModal(remove) },
  ];
}
