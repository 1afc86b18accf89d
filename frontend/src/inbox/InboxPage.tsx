import { ChevronRight, Clock, Inbox } from "lucide-react";
import type { InboxItem } from "../api/types";
import { Page, Sheet } from "../shell/Page";
import { scheduleHref, threadHref } from "../state/route";
import { useStore } from "../state/store";
import { newThread } from "../thread/actions";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { ago } from "../ui/format";
import { useNow } from "../ui/useNow";
import { InboxCard } from "./InboxCard";

export function InboxPage() {
  const inbox = useStore((store) => store.overview.inbox);
  const now = useNow(30_000);
  if (inbox.length === 0) {
    return (
      <Page title="Inbox">
        <Empty icon={Inbox} title="Nothing needs you" action={<Button onClick={newThread}>Start a thread</Button>}>
          Approvals, questions, failures and whatever else needs your word wait here.
        </Empty>
      </Page>
    );
  }
  return (
    <Page title="Inbox">
      <Sheet>
        {inbox.map((item) => (
          <article key={item.id}>
            <Heading item={item} now={now} />
            <InboxCard item={item} />
          </article>
        ))}
      </Sheet>
    </Page>
  );
}

/** Where an item comes from: a thread, a schedule, both or neither. */
function Heading({ item, now }: { item: InboxItem; now: number }) {
  const thread = useStore(({ overview }) => overview.threads.find(({ id }) => id === item.thread));
  const project = useStore(({ overview }) => overview.projects.find(({ id }) => id === thread?.project));
  const tabs = thread?.conversations ?? [];
  const tab = tabs.length > 1 ? tabs.find(({ id }) => id === item.conversation) : undefined;
  const schedule = item.schedule && scheduleHref(item.schedule);
  const href = item.thread ? threadHref(item.thread, tab?.id) : schedule;
  return (
    <div className="mb-2 flex items-center gap-2 px-1">
      <a href={href} className="flex min-w-0 items-center gap-1 font-medium [&[href]]:hover:underline">
        <span className="truncate">{thread?.title || item.threadTitle}</span>
        {tab?.title && <span className="truncate font-normal text-muted">· {tab.title}</span>}
        {href && <ChevronRight className="size-3 text-muted" />}
      </a>
      {item.thread && schedule && (
        <a href={schedule} className="flex shrink-0 items-center gap-1 text-muted hover:underline">
          <Clock className="size-3" /> Its schedule
        </a>
      )}
      <span className="ml-auto shrink-0 text-sm text-muted">
        {[project?.name, ago(item.time, now)].filter(Boolean).join(" · ")}
      </span>
    </div>
  );
}
