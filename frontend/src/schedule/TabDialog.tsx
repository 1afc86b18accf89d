import { Command } from "cmdk";
import { Check, MessageSquare, Search } from "lucide-react";
import { useState } from "react";
import { useKinds } from "../api/queries";
import type { Conversation, HarnessKind, Thread } from "../api/types";
import { Entry } from "../palette/Entry";
import { search } from "../palette/search";
import { namesOf } from "../sidebar/groups";
import { useStore } from "../state/store";
import { tabName } from "../tabs/actions";
import { byActivity, titleOf } from "../thread/state";
import { ago } from "../ui/format";
import { Modal } from "../ui/Modal";
import type { Form } from "./form";

const shown = 50;

/** A thread's title, then the tab's if it has several, then the tab's number if two are named alike. */
export function tabLabel(thread: Thread, tab: Conversation, kinds: HarnessKind[]) {
  const { conversations } = thread;
  if (conversations.length === 1) return titleOf(thread);
  const name = tabName(thread, tab, kinds);
  const alike = conversations.some((other) => other !== tab && tabName(thread, other, kinds) === name);
  return `${titleOf(thread)} · ${name}${alike ? ` (tab ${conversations.indexOf(tab) + 1})` : ""}`;
}

export function TabDialog({ chosen, choose }: { chosen?: string; choose(tab: Form["tab"]): void }) {
  const [query, setQuery] = useState("");
  const kinds = useKinds() ?? [];
  const { threads, projects } = useStore((store) => store.overview);
  const names = namesOf(projects);
  const tabs = threads
    .filter(({ archived }) => !archived)
    .sort(byActivity)
    .flatMap((thread) => thread.conversations.map((tab) => ({ thread, tab, label: tabLabel(thread, tab, kinds) })));
  const found = search(tabs, query, ({ thread, label }) => `${label} ${names.get(thread.project) ?? ""}`);
  return (
    <Modal aria-label="Choose a conversation" className="top-[18%] max-w-140 overflow-hidden">
      <Command shouldFilter={false} loop vimBindings={false} label="Find a conversation">
        <div className="flex items-center gap-2.5 border-b border-line px-4">
          <Search className="text-muted" />
          <Command.Input
            value={query}
            onValueChange={setQuery}
            placeholder="Find a conversation by thread, tab or project"
            className="h-11 flex-1 text-body outline-none"
          />
        </div>
        <Command.List className="max-h-[min(20rem,55vh)] scroll-py-2 overflow-y-auto p-1.5">
          <Command.Empty className="py-8 text-center text-muted">
            {tabs.length > 0 ? "No conversation matches." : "There are no threads yet."}
          </Command.Empty>
          {found.slice(0, shown).map(({ thread, tab, label }) => (
            <Entry
              key={tab.id}
              id={tab.id}
              hint={[names.get(thread.project), ago(thread.active, Date.now())].filter(Boolean).join(" · ")}
              run={() => choose({ thread: thread.id, tab: tab.id, label })}
            >
              {tab.id === chosen ? <Check /> : <MessageSquare className="text-muted" />}
              <span className="truncate">{label}</span>
            </Entry>
          ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
