import { Folder, FolderMinus, SearchX } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import { useAction } from "../api/queries";
import type { Project } from "../api/types";
import { Line } from "../settings/Line";
import { Page, Sheet } from "../shell/Page";
import { useStore } from "../state/store";
import { newThread } from "../thread/actions";
import { Button, IconButton } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { Section } from "../ui/Section";
import { Select } from "../ui/Select";
import { Tag } from "../ui/Tag";
import { offerUndo, report } from "../ui/toast";
import { askToRemove, askToRename, chooseFolder, draftIn } from "./actions";
import { FolderConfig } from "./FolderConfig";
import { labelAmong } from "./labels";

export function ProjectPage({ id }: { id: string }) {
  const project = useStore((store) => store.overview.projects.find((project) => project.id === id));
  if (project) return <Settings key={id} project={project} />;
  return (
    <Page title="Project">
      <Empty icon={SearchX} title="No such project" action={<Button onClick={newThread}>Start a new thread</Button>}>
        It may have been removed.
      </Empty>
    </Page>
  );
}

function Settings({ project }: { project: Project }) {
  const { folders } = project;
  const [chosen, choose] = useState<string>();
  const folder = folders.find((folder) => folder === chosen) ?? folders[0];
  const start = (
    <Button className="ml-auto" onClick={() => draftIn(project.id)}>
      New thread
    </Button>
  );
  return (
    <Page title={project.name} bar={start}>
      <Sheet>
        <Folders project={project} />
        {folder && (
          <FolderConfig folder={folder}>
            {folders.length > 1 && (
              <Line label="Folder" detail="Each folder keeps its own actions and scripts.">
                <Select aria-label="Folder to set up" value={folder} onChange={(event) => choose(event.target.value)}>
                  {folders.map((folder) => (
                    <option key={folder} value={folder}>
                      {labelAmong(folder, folders)}
                    </option>
                  ))}
                </Select>
              </Line>
            )}
          </FolderConfig>
        )}
        <Section title="Project">
          <Line label="Name" detail={project.name}>
            <Button className="text-ink" onClick={() => askToRename(project)}>
              Rename…
            </Button>
          </Line>
          <Line label="Remove this project" detail="Its threads, and its folders on disk, stay.">
            <Button className="text-danger" onClick={() => askToRemove(project)}>
              Remove…
            </Button>
          </Line>
        </Section>
      </Sheet>
    </Page>
  );
}

function Folders({ project: { id: project, folders } }: { project: Project }) {
  const edit = useAction("project.edit");
  const add = (folder: string) => call("project.edit", { project, add: [folder] });
  function remove(folder: string) {
    const undo = () => (folder === folders[0] ? call("project.edit", { project, primary: folder }) : add(folder));
    const onSuccess = () => offerUndo(`Took ${labelAmong(folder, folders)} out of the project`, undo);
    edit.mutate({ project, remove: [folder] }, { onSuccess });
  }
  const adding = <Button onClick={() => chooseFolder("Add a folder", "Add", add).catch(report)}>Add a folder…</Button>;
  return (
    <Section title="Folders" action={adding}>
      {folders.map((folder, index) => (
        <div key={folder} role="group" aria-label={folder} className="flex items-center gap-3 py-2 pr-2.5 pl-4">
          <Folder className="text-muted" />
          <div className="min-w-0 flex-1">
            <p className="flex items-center gap-2">
              <span className="truncate">{labelAmong(folder, folders)}</span>
              {index === 0 && <Tag>Primary</Tag>}
            </p>
            <p className="text-sm wrap-anywhere text-muted">{folder}</p>
          </div>
          {index > 0 && (
            <Button look="quiet" onClick={() => edit.mutate({ project, primary: folder })}>
              Make primary
            </Button>
          )}
          <IconButton label="Take out of the project" icon={FolderMinus} onClick={() => remove(folder)} />
        </div>
      ))}
      <p className="px-4 py-2.5 text-sm text-muted">
        {folders.length > 0
          ? "New threads work in the primary folder and may use the others. Threads that have started keep theirs."
          : "With no folder here, each new thread gets a private one."}
      </p>
    </Section>
  );
}
