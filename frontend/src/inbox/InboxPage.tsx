import { ChevronRight, Inbox } from "lucide-react";
import { Page, Sheet } from "../shell/Page";
import { threadHref } from "../state/route";
import { useStore } from "../state/store";
import { newThread } from "../thread/actions";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { ago } from "../ui/format";
import { useNow } from "../ui/useNow";
import { InboxCard } from "./InboxCard";

export function InboxPage() {
  const { inbox, threads, projects } = useStore((store) => store.overview);
  const now = useNow(30_000);
  if (inbox.length === 0) {
    return (
      <Page title="Inbox">
        <Empty icon={Inbox} title="Nothing needs you" action={<Button onClick={newThread}>Start a thread</Button>}>
          Approvals, questions, plans and failures from every thread wait here.
        </Empty>
      </Page>
    );
  }
  return (
    <Page title="Inbox">
      <Sheet>
        {inbox.map((item) => {
          const thread = threads.find(({ id }) => id === item.thread);
          const tabs = thread?.conversations ?? [];
          const tab = tabs.length > 1 ? tabs.find(({ id }) => id === item.conversation) : undefined;
          return (
            <article key={item.id}>
              <div className="mb-2 flex items-center gap-2 px-1">
                <a
                  href={threadHref(item.thread, tab?.id)}
                  className="flex min-w-0 items-center gap-1 font-medium hover:underline"
                >
                  <span className="truncate">{thread?.title || item.threadTitle}</span>
                  {tab?.title && <span className="truncate font-normal text-muted">· {tab.title}</span>}
                  <ChevronRight className="size-3 text-muted" />
                </a>
                <span className="ml-auto shrink-0 text-sm text-muted">
                  {[projects.find(({ id }) => id === thread?.project)?.name, ago(item.time, now)]
                    .filter(Boolean)
                    .join(" · ")}
                </span>
              </div>
              <InboxCard item={item} />
            </article>
          );
        })}
      </Sheet>
    </Page>
  );
}
