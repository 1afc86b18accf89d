import { SearchX } from "lucide-react";
import { useEffect, useRef } from "react";
import { useKind } from "../api/queries";
import type { Thread } from "../api/types";
import { Beside } from "../changes/Beside";
import { Page } from "../shell/Page";
import { usePrefs } from "../state/prefs";
import { useStore, useThread } from "../state/store";
import { closeLog, openLog } from "../state/sync";
import { paneOf } from "../tabs/pane";
import { useConversation } from "../tabs/selected";
import { TabBar } from "../tabs/TabBar";
import { savedPlace } from "../transcript/place";
import { Transcript, type TranscriptHandle } from "../transcript/Transcript";
import { Button } from "../ui/Button";
import { Empty, Failed, Loading } from "../ui/Empty";
import { newThread } from "./actions";
import { AgentPane } from "./AgentPane";
import { titleOf } from "./state";
import { TerminalPane } from "./TerminalPane";
import { ThreadBar } from "./ThreadBar";
import { ThreadComposer } from "./ThreadComposer";

export function ThreadPage({ id }: { id: string }) {
  const thread = useThread(id);
  if (thread) return <OpenThread thread={thread} />;
  return (
    <Page title="Thread">
      <Empty icon={SearchX} title="No such thread" action={<Button onClick={newThread}>Start a new thread</Button>}>
        It may have been deleted.
      </Empty>
    </Page>
  );
}

function OpenThread({ thread }: { thread: Thread }) {
  const { id } = thread;
  const terminal = usePrefs((prefs) => prefs.terminals.includes(id)) && !thread.archived;
  const conversation = useConversation(thread);
  const tab = conversation.id;
  const kind = useKind(conversation.harness);
  const pane = usePrefs(({ screens }) => (thread.archived ? "chat" : paneOf(conversation, kind, screens)));
  const read = useStore((store) => store.log?.conversation === tab);
  const error = useStore((store) => store.logError);
  const transcript = useRef<TranscriptHandle>(null);
  useEffect(() => {
    void openLog({ thread: id, tab }, savedPlace(tab)?.seq);
    return closeLog;
  }, [id, tab]);
  return (
    <Page title={titleOf(thread)} bar={<ThreadBar thread={thread} terminal={terminal} />}>
      <Beside thread={thread}>
        <TabBar thread={thread} selected={conversation} pane={pane} />
        <div className="relative flex min-h-0 flex-1 flex-col">
          {pane === "terminal" ? (
            <AgentPane key={tab} target={{ thread: id, tab }} conversation={conversation} kind={kind} />
          ) : read ? (
            <Transcript key={tab} ref={transcript} thread={thread} />
          ) : error ? (
            <Failed title="This thread did not load" message={error} retry={() => openLog({ thread: id, tab })} />
          ) : (
            <Loading label="Opening the thread…" />
          )}
        </div>
        <div className="column px-4 pb-4 narrow:px-2 narrow:pb-2">
          <ThreadComposer
            key={tab}
            thread={thread}
            conversation={conversation}
            kind={kind}
            onSend={() => transcript.current?.toEnd()}
          />
        </div>
      </Beside>
      {terminal && <TerminalPane thread={thread} />}
    </Page>
  );
}
