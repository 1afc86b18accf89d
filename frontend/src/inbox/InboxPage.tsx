import { ChevronRight, Inbox, TriangleAlert } from "lucide-react";
import { useAction } from "../api/queries";
import type { InboxItem } from "../api/types";
import { Page, Sheet } from "../shell/Page";
import { threadHref } from "../state/route";
import { useStore } from "../state/store";
import { newThread } from "../thread/actions";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { ago, sentence } from "../ui/format";
import { useNow } from "../ui/useNow";
import { ApprovalCard } from "./ApprovalCard";

export function InboxPage() {
  const { inbox, threads, projects } = useStore((store) => store.overview);
  const now = useNow(30_000);
  if (inbox.length === 0) {
    return (
      <Page title="Inbox">
        <Empty icon={Inbox} title="Nothing needs you" action={<Button onClick={newThread}>Start a thread</Button>}>
          Approvals and failures from every thread wait here.
        </Empty>
      </Page>
    );
  }
  return (
    <Page title="Inbox">
      <Sheet>
        {inbox.map((item) => {
          const thread = threads.find(({ id }) => id === item.thread);
          return (
            <article key={item.id}>
              <div className="mb-2 flex items-center gap-2 px-1">
                <a
                  href={threadHref(item.thread)}
                  className="flex min-w-0 items-center gap-1 font-medium hover:underline"
                >
                  <span className="truncate">{thread?.title || item.threadTitle}</span>
                  <ChevronRight className="size-3 text-muted" />
                </a>
                <span className="ml-auto shrink-0 text-sm text-muted">
                  {[projects.find(({ id }) => id === thread?.project)?.name, ago(item.time, now)]
                    .filter(Boolean)
                    .join(" · ")}
                </span>
              </div>
              {item.kind === "approval" ? <ApprovalCard approval={item} /> : <FailureCard failure={item} />}
            </article>
          );
        })}
      </Sheet>
    </Page>
  );
}

function FailureCard({ failure: { id, summary, prompt } }: { failure: InboxItem }) {
  const answer = useAction("inbox.answer");
  const resume = useAction("prompt.resume");
  return (
    <div role="group" aria-label="Failure" className="card p-3.5">
      <p className="flex gap-2 wrap-anywhere whitespace-pre-wrap">
        <TriangleAlert className="mt-0.5 text-danger" />
        {sentence(summary)}
      </p>
      <div className="mt-3 flex gap-2">
        {prompt && (
          <Button disabled={resume.isPending} onClick={() => resume.mutate({ id: prompt })}>
            Try again
          </Button>
        )}
        <Button look="quiet" onClick={() => answer.mutate({ id, answer: "dismiss" })}>
          Dismiss
        </Button>
      </div>
    </div>
  );
}
