import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Check, GitBranch, Search } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import { Entry } from "../palette/Entry";
import { Modal } from "../ui/Modal";

interface Props {
  project: string;
  base?: string;
  choose(branch: string): void;
}

/** The daemon does the filtering, since a repository may have thousands of branches. */
export default function BaseDialog({ project, base, choose }: Props) {
  const [typed, setTyped] = useState("");
  const query = typed.trim();
  const { data, error, isFetching } = useQuery({
    queryKey: ["worktree.branches", { project, query }],
    queryFn: () => call("worktree.branches", { project, query }),
    placeholderData: keepPreviousData,
  });
  // The last answer is still shown while the next is on its way, and Enter must not take a stale name.
  const names = data?.names.filter((name) => name.toLowerCase().includes(query.toLowerCase())) ?? [];
  const hintFor = (name: string) => (name === data?.default ? "Default" : name === data?.current ? "Checked out" : "");
  return (
    <Modal aria-label="Start from a branch" className="top-[18%] max-w-120 overflow-hidden">
      <Command shouldFilter={false} loop vimBindings={false} label="Find a branch">
        <div className="flex items-center gap-2.5 border-b border-line px-4">
          <Search className="text-muted" />
          <Command.Input
            value={typed}
            maxLength={300}
            onValueChange={setTyped}
            placeholder="Find a branch to start from"
            className="h-11 flex-1 text-body outline-none"
          />
        </div>
        <Command.List className="max-h-[min(20rem,55vh)] scroll-py-2 overflow-y-auto p-1.5">
          <Command.Empty className="py-8 text-center text-muted">
            {error?.message ?? (isFetching ? "Reading branches…" : "No branch matches. Fetch it first if it is new.")}
          </Command.Empty>
          {names.map((name) => (
            <Entry key={name} id={name} hint={hintFor(name)} run={() => choose(name)}>
              {name === base ? <Check /> : <GitBranch className="text-muted" />}
              <span className="truncate">{name}</span>
            </Entry>
          ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
