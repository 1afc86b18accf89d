import { FolderPlus, Pin } from "lucide-react";
import { useMemo, type KeyboardEvent } from "react";
import { addProject } from "../project/actions";
import { useStore } from "../state/store";
import { IconButton } from "../ui/Button";
import { MoreMenu } from "../ui/Menu";
import { report } from "../ui/toast";
import { useNow } from "../ui/useNow";
import { importAction, newSectionAction, readAllAction } from "./actions";
import { arrowStep, useDragged, useDrop } from "./drag";
import { groupThreads, homeOf, namesOf, type Group } from "./groups";
import { moveInto, useMoved } from "./move";
import { ThreadGroup } from "./ThreadGroup";

/** The part of the sidebar that scrolls: pinned threads, sections, projects and the threads of none. */
export function GroupList({ open }: { open?: string }) {
  const projects = useStore((store) => store.overview.projects);
  const sections = useStore((store) => store.overview.sections);
  const threads = useStore((store) => store.overview.threads);
  const groups = useMemo(() => groupThreads(projects, sections, threads), [projects, sections, threads]);
  const names = namesOf(projects);
  const now = useNow(30_000);
  const dragged = useDragged(({ thread }) => thread);
  const words = useMoved(({ words }) => words);
  const draw = (kind: Group["kind"], evenEmpty: boolean) =>
    groups
      .filter((group) => group.kind === kind && (evenEmpty || group.threads.length > 0))
      .map((group) => <ThreadGroup key={group.id} group={group} open={open} now={now} names={names} />);
  const [pinned] = groups;
  return (
    <div className="relative mt-3 flex min-h-0 flex-1 flex-col">
      {dragged && pinned?.threads.length === 0 && <FirstPin group={pinned} />}
      <div className="relative flex flex-col gap-2 overflow-y-auto px-2 py-0.5" onKeyDown={rove}>
        {draw("pinned", false)}
        {draw("section", true)}
        <ProjectsHeading />
        {projects.length === 0 && <p className="px-2.5 text-sm text-muted">Projects that you add show here.</p>}
        {draw("project", true)}
        {draw("loose", dragged !== undefined && homeOf(dragged) === "loose")}
      </div>
      <p aria-live="polite" className="sr-only">
        {words}
      </p>
    </div>
  );
}

/** The arrow keys go from line to line, past the buttons on each. */
function rove(event: KeyboardEvent) {
  const step = arrowStep(event);
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-row]")];
  const at = rows.findIndex((row) => row === event.target);
  if (!step || event.altKey || at < 0) return;
  event.preventDefault();
  rows[at + step]?.focus();
}

/** It lies over the line above the list, since a list that shifted under a drag would spoil the aim. */
function FirstPin({ group }: { group: Group }) {
  const { target, look } = useDrop(({ thread }) => thread && { at: "inside", drop: () => moveInto(thread, group) });
  return (
    <div
      className={`absolute inset-x-2 -top-11 flex h-10 items-center justify-center gap-2 text-sm text-muted ${look || "rounded-lg border border-dashed border-faint bg-sidebar"}`}
      {...target}
    >
      <Pin /> Drop to pin
    </div>
  );
}

function ProjectsHeading() {
  return (
    <div className="-mb-1.5 flex items-center pl-2.5">
      <h2 className="flex-1 text-sm font-medium text-muted">Projects</h2>
      <MoreMenu label="Sidebar actions" actions={[newSectionAction(), importAction, readAllAction]} />
      <IconButton label="Add project" icon={FolderPlus} onClick={() => addProject().catch(report)} />
    </div>
  );
}
