import { Command } from "cmdk";
import { Folder, Layers, ListPlus, type LucideIcon } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import type { Thread } from "../api/types";
import { Entry } from "../palette/Entry";
import { search } from "../palette/search";
import { useStore } from "../state/store";
import { titleOf } from "../thread/state";
import { closeModal, Modal } from "../ui/Modal";
import { report } from "../ui/toast";
import { inOrder } from "./groups";
import { useMoved } from "./move";

/** Chooses a thread's section. A name that no section has makes a new one. */
export function MoveDialog({ thread }: { thread: Thread }) {
  const [query, setQuery] = useState("");
  const sections = useStore((store) => store.overview.sections);
  const name = query.trim();
  const isNew = name !== "" && !sections.some((section) => section.name.toLowerCase() === name.toLowerCase());
  async function move(section?: string) {
    useMoved.setState({ thread: thread.id });
    await call("thread.move", { thread: thread.id, section });
  }
  return (
    <Modal aria-label={`Move “${titleOf(thread)}” to a section`} className="top-[22%] max-w-105 overflow-hidden">
      <Command shouldFilter={false} loop vimBindings={false} label="Section">
        <Command.Input
          value={query}
          onValueChange={setQuery}
          maxLength={100}
          placeholder={sections.length > 0 ? "Choose a section, or name a new one" : "Name a new section"}
          className="h-12 w-full border-b border-line px-4 text-body outline-none"
        />
        <Command.List className="max-h-72 scroll-py-2 overflow-y-auto p-1.5">
          {search(inOrder(sections), query, ({ name }) => name).map(({ id, name }) => (
            <Choice key={id} id={id} icon={Layers} label={name} now={id === thread.section} run={() => move(id)} />
          ))}
          {isNew && (
            <Choice
              id="new"
              icon={ListPlus}
              label={`New section “${name}”`}
              run={async () => move((await call("section.add", { name })).id)}
            />
          )}
          {!name && <Choice id="none" icon={Folder} label="No section" now={!thread.section} run={move} />}
        </Command.List>
      </Command>
    </Modal>
  );
}

interface ChoiceProps {
  id: string;
  icon: LucideIcon;
  label: string;
  now?: boolean;
  run(): Promise<unknown>;
}

function Choice({ id, icon: Icon, label, now, run }: ChoiceProps) {
  return (
    <Entry id={id} hint={now ? "Current" : undefined} stay run={() => run().then(closeModal, report)}>
      <Icon className="text-muted" />
      <span className="truncate">{label}</span>
    </Entry>
  );
}
