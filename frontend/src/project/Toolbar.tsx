import { useQuery } from "@tanstack/react-query";
import { Folder, FolderMinus, FolderPlus, ListVideo, Settings, TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { call } from "../api/client";
import type { Thread } from "../api/types";
import { navigate } from "../state/route";
import { useStore } from "../state/store";
import { IconButton } from "../ui/Button";
import { sentence } from "../ui/format";
import { useNarrow } from "../ui/media";
import { ButtonMenu, perform, Picker, type Action } from "../ui/Menu";
import { offerUndo, report } from "../ui/toast";
import { chooseFolder, projectHref } from "./actions";
import { labelAmong } from "./labels";
import { pickFolder, usePickedFolder } from "./picked";
import { actionList, runnable } from "./run";

/** How many actions have a button of their own. */
const buttons = 3;

const settingsOf = ({ project }: Thread): Action[] =>
  project ? [{ label: "Project settings", icon: Settings, run: () => navigate(projectHref(project)) }] : [];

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
  const grant = (folder: string) => call("thread.grant", { thread: thread.id, add: [folder] });
  async function revoke(folder: string) {
    await call("thread.grant", { thread: thread.id, remove: [folder] });
    offerUndo(`Revoked ${labelAmong(folder, sources)}`, () => grant(folder));
  }
  const actions: Action[] = [
    { label: "Grant a folder…", icon: FolderPlus, run: () => chooseFolder("Grant a folder", "Grant", grant) },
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
      value={picked}
      choices={choices}
      onChange={(folder) => pickFolder(thread, folder)}
      actions={actions}
      note={choices.length > 1 ? "Changes, actions and new terminals use the ticked folder." : undefined}
    />
  );
}

/** The picked folder's actions. The file is read again when a turn ends and when the window comes forward. */
export function ActionButtons({ thread }: { thread: Thread }) {
  const folder = usePickedFolder(thread);
  const room = useNarrow() ? 0 : buttons;
  const online = useStore((store) => store.link.status === "online");
  const { data: file, refetch } = useQuery({ ...actionList(thread.id, folder), enabled: false });
  useEffect(() => {
    const read = () => void refetch({ cancelRefetch: false });
    if (online) read();
    addEventListener("focus", read);
    return () => removeEventListener("focus", read);
  }, [refetch, online, folder, thread.state]);
  if (!file || thread.archived) return null;
  const { problem } = file;
  const actions = runnable(thread, file);
  return (
    <div role="group" aria-label="Actions" className="flex gap-0.5 empty:hidden">
      {problem && (
        <IconButton
          label="The project file has a fault"
          icon={TriangleAlert}
          className="text-accent-ink!"
          onClick={() => report(sentence(problem))}
        />
      )}
      {actions.slice(0, room).map((action, index) => (
        <IconButton
          key={index}
          label={action.label}
          title={`${action.label}: ${action.command}`}
          icon={action.icon}
          onClick={() => perform(action)}
        />
      ))}
      {actions.length > room && (
        <ButtonMenu
          trigger={<IconButton label="All actions" icon={ListVideo} />}
          heading="Actions"
          align="end"
          actions={[...actions, ...settingsOf(thread)]}
        />
      )}
    </div>
  );
}
