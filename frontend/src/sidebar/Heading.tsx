import { ChevronRight, Folder, FolderOpen, MessagesSquare, Plus, SquarePen } from "lucide-react";
import { draftIn, projectActions } from "../project/actions";
import { IconButton } from "../ui/Button";
import { MoreMenu, RightClick, type Action } from "../ui/Menu";
import { draftInSection, sectionActions, sortActions } from "./actions";
import { movable } from "./drag";
import type { Group } from "./groups";
import { moveSection } from "./move";
import { row } from "./row";

function controlsOf(group: Group): { actions: Action[]; draft?: () => void } {
  switch (group.kind) {
    case "pinned":
      return { actions: [] };
    case "section":
      return { actions: sectionActions(group.section), draft: () => draftInSection(group.id) };
    case "project":
      return { actions: projectActions(group.project), draft: () => draftIn(group.id) };
    case "loose":
      return { actions: [{ label: "New thread", icon: SquarePen, run: () => draftIn("") }], draft: () => draftIn("") };
  }
}

interface Props {
  group: Group;
  folded: boolean;
  /** Its settings are on screen. */
  open: boolean;
  toggle(): void;
}

export function Heading({ group, folded, open, toggle }: Props) {
  const { actions: own, draft } = controlsOf(group);
  const actions = own.toSpliced(1, 0, ...sortActions(group));
  const section = group.kind === "section" ? group.section : undefined;
  const unread = folded ? group.threads.filter((thread) => thread.unread).length : 0;
  const heading = (
    <div className="group relative">
      <button
        data-row
        aria-expanded={!folded}
        aria-current={open || undefined}
        title={group.kind === "project" ? group.project.folders[0] : undefined}
        className={`${row} pr-16`}
        onClick={toggle}
        {...(section && movable({ section }, (by) => moveSection(section, section.position + by)))}
      >
        <Name group={group} folded={folded} />
        {unread > 0 && <span className="shrink-0 text-xs font-medium text-accent-ink">{unread} unread</span>}
      </button>
      <div className="absolute inset-y-0 right-0 flex items-center opacity-0 group-hover:opacity-100 has-focus-visible:opacity-100 has-data-popup-open:opacity-100 narrow:opacity-100">
        {actions.length > 0 && <MoreMenu label={`Actions for ${group.name}`} actions={actions} />}
        {draft && <IconButton label={`New thread in ${group.name}`} icon={Plus} onClick={draft} />}
      </div>
    </div>
  );
  return actions.length > 0 ? <RightClick actions={actions}>{heading}</RightClick> : heading;
}

function Name({ group, folded }: { group: Group; folded: boolean }) {
  if (group.kind === "pinned" || group.kind === "section") {
    return (
      <span className="flex min-w-0 items-center gap-1 text-sm font-medium text-muted">
        <span className="truncate">{group.name}</span>
        <ChevronRight className={`size-3 ${folded ? "" : "rotate-90 opacity-0 group-hover:opacity-100"}`} />
      </span>
    );
  }
  const Icon = group.kind === "loose" ? MessagesSquare : folded ? Folder : FolderOpen;
  return (
    <>
      <Icon className="text-muted" />
      <span className="truncate font-medium">{group.name}</span>
    </>
  );
}
