import { Archive, SearchX } from "lucide-react";
import { useState } from "react";
import type { Thread } from "../api/types";
import { search } from "../palette/search";
import { Page, Sheet } from "../shell/Page";
import { threadHref } from "../state/route";
import { useStore } from "../state/store";
import { archiveAction, newThread, threadActions } from "../thread/actions";
import { byActivity, titleOf } from "../thread/state";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { clock } from "../ui/format";
import { MoreMenu, perform } from "../ui/Menu";
import { namesOf } from "./groups";

const pageSize = 50;

export function ArchivedPage() {
  const archived = useStore((store) => store.overview.threads).filter((thread) => thread.archived);
  return (
    <Page title="Archived">
      {archived.length > 0 ? (
        <List threads={archived.sort(byActivity)} />
      ) : (
        <Empty icon={Archive} title="Nothing is archived" action={<Button onClick={newThread}>Start a thread</Button>}>
          Archive a thread to take it out of the sidebar. It keeps its history and its files, and you can restore it
          here.
        </Empty>
      )}
    </Page>
  );
}

function List({ threads }: { threads: Thread[] }) {
  const projects = useStore((store) => store.overview.projects);
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(pageSize);
  const names = namesOf(projects);
  const placeOf = (thread: Thread) => [names.get(thread.project), thread.branch].filter(Boolean);
  const found = search(threads, query, (thread) => [titleOf(thread), ...placeOf(thread)].join(" "));
  return (
    <Sheet>
      <input
        type="search"
        aria-label="Filter archived threads"
        placeholder="Filter by title, project or branch"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
        className="field -mb-2"
      />
      {found.length === 0 ? (
        <Empty icon={SearchX} title="No archived thread matches" />
      ) : (
        <ul className="card divide-y divide-line">
          {found.slice(0, limit).map((thread) => (
            <Entry key={thread.id} thread={thread} detail={[...placeOf(thread), clock(thread.active)].join(" · ")} />
          ))}
        </ul>
      )}
      {found.length > limit && (
        <Button className="self-center" onClick={() => setLimit(limit + pageSize)}>
          Show more
        </Button>
      )}
    </Sheet>
  );
}

function Entry({ thread, detail }: { thread: Thread; detail: string }) {
  const title = titleOf(thread);
  return (
    <li className="flex items-center gap-1.5 py-2.5 pr-2.5 pl-4">
      <a href={threadHref(thread.id)} className="group min-w-0 flex-1">
        <span className="block truncate font-medium underline-offset-2 group-hover:underline">{title}</span>
        <span className="block truncate text-sm text-muted">{detail}</span>
      </a>
      <Button aria-label={`Restore ${title}`} onClick={() => perform(archiveAction(thread))}>
        Restore
      </Button>
      <MoreMenu label={`Actions for ${title}`} actions={threadActions(thread)} />
    </li>
  );
}
