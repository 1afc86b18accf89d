import { Archive, Folder, FolderOpen, MessagesSquare, Plus } from "lucide-react";
import { memo, useState } from "react";
import type { Thread } from "../api/types";
import { draftIn, projectActions } from "../project/actions";
import { toggled, usePrefs } from "../state/prefs";
import { threadHref } from "../state/route";
import { archiveAction, threadActions } from "../thread/actions";
import { stateWords, titleOf } from "../thread/state";
import { StateMark } from "../thread/StateMark";
import { IconButton } from "../ui/Button";
import { ago } from "../ui/format";
import { MoreMenu, perform, RightClick } from "../ui/Menu";
import { shownThreads, type Group } from "./groups";
import { waitOf } from "./wait";

export const row =
  "flex h-7.5 w-full cursor-default items-center gap-2.5 rounded-lg px-2.5 text-left hover:bg-hover in-data-popup-open:bg-hover aria-[current]:bg-selected narrow:h-10";

const firstPage = 8;

export function ThreadGroup({ group, open, now }: { group: Group; open?: string; now: number }) {
  const folded = usePrefs((prefs) => prefs.folded.includes(group.id));
  const [limit, setLimit] = useState(firstPage);
  const shown = shownThreads(group.threads, folded ? 0 : limit, open);
  const hidden = group.threads.length - shown.length;
  return (
    <section aria-label={group.name} className="space-y-px">
      <Heading
        group={group}
        folded={folded}
        toggle={() => {
          setLimit(firstPage);
          usePrefs.setState((prefs) => ({ folded: toggled(prefs.folded, group.id) }));
        }}
      />
      {shown.map((thread) => (
        <ThreadRow key={thread.id} thread={thread} open={thread.id === open} age={ago(thread.active, now)} />
      ))}
      {!folded && group.threads.length === 0 && <p className="py-1 pl-[35px] text-sm text-muted">No threads yet</p>}
      {!folded && hidden > 0 && (
        <button className={`${row} pl-[35px] text-sm text-muted`} onClick={() => setLimit(limit + 50)}>
          Show {Math.min(hidden, 50)} more
        </button>
      )}
    </section>
  );
}

function Heading({ group, folded, toggle }: { group: Group; folded: boolean; toggle: () => void }) {
  const { project } = group;
  const Icon = project ? (folded ? Folder : FolderOpen) : group.id === "archived" ? Archive : MessagesSquare;
  const heading = (
    <button
      aria-expanded={!folded}
      title={project?.folders[0]}
      className={`${row} ${project ? "pr-16" : ""}`}
      onClick={toggle}
    >
      <Icon className="text-muted" />
      <span className={`truncate ${project ? "font-medium" : "text-muted"}`}>{group.name}</span>
    </button>
  );
  if (!project) return heading;
  const actions = projectActions(project);
  return (
    <RightClick actions={actions}>
      <div className="group relative">
        {heading}
        <div className="absolute inset-y-0 right-0 flex items-center opacity-0 group-hover:opacity-100 has-focus-visible:opacity-100 has-data-popup-open:opacity-100 narrow:opacity-100">
          <MoreMenu label={`Actions for ${project.name}`} actions={actions} />
          <IconButton label={`New thread in ${project.name}`} icon={Plus} onClick={() => draftIn(project.id)} />
        </div>
      </div>
    </RightClick>
  );
}

const tones: Partial<Record<Thread["state"], string>> = {
  "needs-you": "font-medium text-accent-ink",
  failed: "text-danger",
};

const ThreadRow = memo(function ThreadRow({ thread, open, age }: { thread: Thread; open: boolean; age: string }) {
  const archive = archiveAction(thread);
  const wait = waitOf(thread, Date.now());
  return (
    <RightClick actions={threadActions(thread)}>
      <div className="group relative">
        <a
          href={threadHref(thread.id)}
          title={wait?.full}
          draggable={false}
          aria-current={open ? "page" : undefined}
          className={row}
        >
          <StateMark state={thread.state} />
          <span className="flex-1 truncate">{titleOf(thread)}</span>
          <span
            className={`min-w-4 shrink-0 text-right text-xs group-hover:opacity-0 group-has-[button:focus-visible]:opacity-0 ${tones[thread.state] ?? "text-muted"}`}
          >
            {thread.state === "idle" ? age : (wait?.brief ?? stateWords[thread.state])}
          </span>
        </a>
        <IconButton
          label={archive.label}
          icon={archive.icon}
          className="pointer-events-none absolute inset-y-0 right-0 my-auto opacity-0 group-hover:pointer-events-auto group-hover:opacity-100 focus-visible:opacity-100"
          onClick={() => perform(archive)}
        />
      </div>
    </RightClick>
  );
});
