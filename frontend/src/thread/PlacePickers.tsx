import { Folder, FolderPlus, Layers, MessagesSquare } from "lucide-react";
import type { Project } from "../api/types";
import { addProject } from "../project/actions";
import { newSectionAction } from "../sidebar/actions";
import { byName, inOrder } from "../sidebar/groups";
import { usePrefs } from "../state/prefs";
import { useStore } from "../state/store";
import { count } from "../ui/format";
import { Picker } from "../ui/Menu";

const privately = "Work in a private, empty folder.";

function whereIn({ folders: [primary, ...others] }: Project) {
  if (!primary) return privately;
  return others.length > 0 ? `${primary}, and ${count(others.length, "more folder")}` : primary;
}

interface ProjectProps {
  projects: Project[];
  project?: Project;
  /** By default the choice is for the next new thread. */
  onChange?(project: string): void;
}

export function ProjectPicker({ projects, project, onChange }: ProjectProps) {
  return (
    <Picker
      label="Project"
      value={project?.id ?? ""}
      choices={[
        ...byName(projects).map((one) => ({ value: one.id, label: one.name, icon: Folder, detail: whereIn(one) })),
        { value: "", label: "No project", icon: MessagesSquare, detail: privately },
      ]}
      onChange={onChange ?? ((project) => usePrefs.setState({ project }))}
      actions={onChange ? undefined : [{ label: "Add project…", icon: FolderPlus, run: () => addProject() }]}
    />
  );
}

/** Shown once there is a section to choose. */
export function SectionPicker({ section }: { section?: string }) {
  const sections = useStore((store) => store.overview.sections);
  const choose = (section: string) => usePrefs.setState({ section });
  if (sections.length === 0) return null;
  return (
    <Picker
      label="Section"
      icon={Layers}
      value={section ?? ""}
      choices={[
        { value: "", label: "No section" },
        ...inOrder(sections).map(({ id, name }) => ({ value: id, label: name })),
      ]}
      onChange={choose}
      actions={[newSectionAction(({ id }) => choose(id))]}
      note="A section only decides where the thread shows in the sidebar."
    />
  );
}
