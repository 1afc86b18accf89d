import { GitBranch, SearchX, SquareTerminal } from "lucide-react";
import { useEffect, useRef } from "react";
import { useKind } from "../api/queries";
import type { Thread } from "../api/types";
import { Beside, ChangesButtons } from "../changes/Beside";
import { findAction } from "../find/finding";
import { usePickedFolder } from "../project/picked";
import { ActionButton, FolderPicker } from "../project/Toolbar";
import { shortcut } from "../shell/layout";
import { Page } from "../shell/Page";
import { placeActions } from "../sidebar/actions";
import { toggleTerminal, usePrefs } from "../state/prefs";
import { useStore, useThread } from "../state/store";
import { closeLog, openLog } from "../state/sync";
import { paneOf } from "../tabs/pane";
import { useConversation } from "../tabs/selected";
import { TabBar } from "../tabs/TabBar";
import { savedPlace } from "../transcript/place";
import { Transcript, type TranscriptHandle } from "../transcript/Transcript";
import { Button, IconButton } from "../ui/Button";
import { Empty, Failed, Loading } from "../ui/Empty";
import { grouped, MoreMenu } from "../ui/Menu";
import { newThread, threadActions } from "./actions";
import { AgentPane } from "./AgentPane";
import { titleOf } from "./state";
import { TerminalPane } from "./TerminalPane";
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
    <Page title={titleOf(thread)} bar={<Bar thread={thread} terminal={terminal} />}>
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

function Bar({ thread, terminal }: { thread: Thread; terminal: boolean }) {
  const own = usePickedFolder(thread) === thread.dir;
  return (
    <>
      <div className="flex min-w-9 shrink-[4] items-center gap-1.5 text-sm text-muted narrow:@container narrow:w-9">
        <FolderPicker thread={thread} />
        {thread.branch && own && (
          <span title={`Branch: ${thread.branch}`} className="flex max-w-64 min-w-0 items-center gap-1.5 narrow:hidden">
            <GitBranch className="size-3.5" />
            <span className="truncate">{thread.branch}</span>
          </span>
        )}
      </div>
      <div className="ml-auto flex items-center gap-0.5">
        {!thread.archived && <ActionButton thread={thread} />}
        {!thread.archived && <ChangesButtons thread={thread} />}
        {!thread.archived && (
          <IconButton
            label="Terminal"
            icon={SquareTerminal}
            keys={shortcut("toggle-terminal")}
            aria-pressed={terminal}
            onClick={() => toggleTerminal(thread.id)}
          />
        )}
        <MoreMenu label="Thread actions" actions={grouped([findAction], placeActions(thread), threadActions(thread))} />
      </div>
    </>
  );
}
