import { useQuery } from "@tanstack/react-query";
import { Folder, FolderMinus, Play, TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { call } from "../api/client";
import type { Thread } from "../api/types";
import { useStore } from "../state/store";
import { IconButton } from "../ui/Button";
import { sentence } from "../ui/format";
import { ButtonMenu, grouped, perform, Picker, type Action } from "../ui/Menu";
import { offerUndo } from "../ui/toast";
import { grant, grantAction, projectSettings } from "./actions";
import { labelAmong } from "./labels";
import { pickFolder, usePickedFolder } from "./picked";
import { actionList, runnable } from "./run";

const settingsOf = ({ project }: Thread) => (project ? [projectSettings(project)] : []);

/** Chooses the folder that diffs, commits, actions and new terminals act on, and edits the thread's grants. */
export function FolderPicker({ thread }: { thread: Thread }) {
  const picked = usePickedFolder(thread);
  const own = thread.worktree?.source ?? thread.dir;
  const sources = [own, ...thread.folders.slice(1)];
  const isPrivate = !thread.worktree && /\/work\/threads\/\w+$/.test(own);
  const choices = thread.folders.map((folder, index) => ({
    value: folder,
    label: index === 0 && isPrivate ? "Private folder" : labelAmong(index === 0 ? own : folder, sources),
    detail: folder,
  }));
  async function revoke(folder: string) {
    await call("thread.grant", { thread: thread.id, remove: [folder] });
    offerUndo(`Revoked ${labelAmong(folder, sources)}`, () => grant(thread, folder));
  }
  const actions: Action[] = [
    grantAction(thread),
    ...choices.slice(1).map(({ value, label }) => ({
      label: `Revoke ${label}`,
      icon: FolderMinus,
      run: () => revoke(value),
    })),
    ...settingsOf(thread),
  ];
  return (
    <Picker
      label="Folder"
      icon={Folder}
      terse
      value={picked}
      choices={choices}
      onChange={(folder) => pickFolder(thread, folder)}
      actions={actions}
      note={choices.length > 1 ? "Changes, actions and new terminals use the ticked folder." : undefined}
    />
  );
}

/** The picked folder's actions. The file is read again when a turn ends and when the window comes forward. */
export function useProjectActions(thread: Thread) {
  const folder = usePickedFolder(thread);
  const online = useStore((store) => store.link.status === "online");
  const { archived, state } = thread;
  const { data: file, refetch } = useQuery({ ...actionList(thread.id, folder), enabled: false });
  useEffect(() => {
    if (archived) return;
    const read = () => void refetch({ cancelRefetch: false });
    if (online) read();
    addEventListener("focus", read);
    return () => removeEventListener("focus", read);
  }, [refetch, online, folder, archived, state]);
  return { actions: file ? runnable(thread, file) : [], problem: file?.problem };
}

export function ActionButton({ thread, actions, problem }: { thread: Thread } & ReturnType<typeof useProjectActions>) {
  const [first, second] = actions;
  if (!problem && !second) {
    if (!first) return null;
    const title = `${first.label}: ${first.detail}`;
    return <IconButton label={first.label} title={title} icon={first.icon} onClick={() => perform(first)} />;
  }
  return (
    <ButtonMenu
      trigger={
        <IconButton label={problem ? "Actions, with a fault" : "Actions"} icon={problem ? TriangleAlert : Play} />
      }
      heading={problem ? <span className="wrap-anywhere text-danger">{sentence(problem)}</span> : "Actions"}
      align="end"
      actions={grouped(actions, settingsOf(thread))}
    />
  );
}
