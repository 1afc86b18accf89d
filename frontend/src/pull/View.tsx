import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../api/client";
import { queries } from "../api/queries";
import { Button } from "../ui/Button";
import { Loading } from "../ui/Empty";
import { sentence } from "../ui/format";
import { report } from "../ui/toast";
import { Checks } from "./Checks";
import { Commits } from "./Commits";
import { Conversation } from "./Conversation";
import { fromCache, ShownPull, useRereadOnFocus, type Part, type Shown, type Target } from "./data";
import { Files } from "./Files";
import { Header } from "./Header";
import { Notice } from "./parts";
import { Trouble } from "./Trouble";
import type { Pull } from "./types";

interface Props {
  /** Anything that names it. */
  pull: string;
  thread?: string;
  part?: string;
  onPart(part: Part): void;
}

const parts: Part[] = ["conversation", "commits", "checks", "files"];

/** A pull request, on a page of its own or beside a thread. It fills a flex column of bounded height. */
export default function View(props: Props) {
  const read = fromCache("pull.get", { pull: props.pull });
  const { data, error, refetch } = useQuery(read);
  const refresh = useMutation({
    mutationFn: () => call("pull.get", { pull: props.pull, exact: true }),
    onSuccess: (pull) => queries.setQueryData(read.queryKey, pull),
    onError: report,
  });
  useRereadOnFocus();
  if (!data && error) return <Trouble title="The pull request did not load" error={error} retry={refetch} />;
  if (!data) return <Loading label="Asking GitHub…" />;
  const warning = error?.message ?? (data.warning && sentence(data.warning));
  return <Loaded {...props} {...{ data, warning }} refreshing={refresh.isPending} onRefresh={() => refresh.mutate()} />;
}

interface LoadedProps extends Props {
  data: Pull;
  warning?: string;
  refreshing: boolean;
  onRefresh(): void;
}

function Loaded({ data: pull, thread, warning, onPart, refreshing, onRefresh, ...props }: LoadedProps) {
  const part = parts.find((one) => one === props.part) ?? "conversation";
  const [target, setTarget] = useState<Target>({});
  // A push must not change the lines under the reader, or what they go on to approve.
  const [pinned, setPinned] = useState(pull);
  const reading = part === "files" && !(pinned.cached && !pinned.warning);
  if (pinned !== pull && (!reading || pinned.head.commit === pull.head.commit)) setPinned(pull);
  const shown: Shown = {
    pull,
    thread,
    seen: pinned.head.commit,
    go(next, to = {}) {
      setTarget(to);
      onPart(next);
    },
  };
  return (
    <ShownPull value={shown}>
      <div className="@container flex min-h-0 min-w-0 flex-1 flex-col">
        <Header {...{ part, refreshing, onRefresh }} />
        {warning && <Notice>This may be out of date. {warning}</Notice>}
        {shown.seen !== pull.head.commit && (
          <Notice action={<Button onClick={() => setPinned(pull)}>Show the latest</Button>}>
            The branch has changed since this diff.
          </Notice>
        )}
        {part === "conversation" && <Conversation />}
        {part === "commits" && <Commits />}
        {part === "checks" && <Checks />}
        {part === "files" && <Files base={pinned.base.commit} target={target} />}
      </div>
    </ShownPull>
  );
}
