import { Folder, ListFilter, Search } from "lucide-react";
import { useEffect, useState } from "react";
import type { Project } from "../api/types";
import { sends } from "../composer/keys";
import { Button } from "../ui/Button";
import { Picker, type Choice } from "../ui/Menu";
import { Segments } from "../ui/Segments";
import { report } from "../ui/toast";
import { openPull } from "./commands";
import { isNumber, namesPull } from "./reference";
import { setFilters, type Filters } from "./view";

const roles: Choice<Filters["role"]>[] = [
  { value: "all", label: "All" },
  { value: "mine", label: "Mine" },
  { value: "requested", label: "Review requested" },
];

const states: Choice<Filters["state"]>[] = [
  { value: "open", label: "Open" },
  { value: "ready", label: "Ready for review" },
  { value: "draft", label: "Drafts" },
  { value: "merged", label: "Merged" },
  { value: "closed", label: "Closed" },
  { value: "all", label: "Any state" },
];

export function FilterBar({ filters, projects }: { filters: Filters; projects: Project[] }) {
  const places = [
    { value: "", label: "Everywhere", detail: "Those that involve you, in any repository" },
    ...projects.map(({ id, name }) => ({ value: id, label: name })),
  ];
  return (
    <div className="shrink-0 border-b border-line">
      <div className="mx-auto flex max-w-240 flex-wrap items-center gap-x-1 gap-y-2 px-5 py-2.5 @max-xl:px-3">
        <Segments label="Whose" value={filters.role} choices={roles} onChange={(role) => setFilters({ role })} />
        <Picker
          label="Project"
          icon={Folder}
          value={filters.project}
          choices={places}
          onChange={(project) => setFilters({ project })}
        />
        <Picker
          label="State"
          icon={ListFilter}
          value={filters.state}
          choices={states}
          onChange={(state) => setFilters({ state })}
        />
        <SearchField {...filters} />
      </div>
    </div>
  );
}

/** GitHub allows 30 searches a minute, so one waits for a pause in the typing. */
const pauseMillis = 500;

function SearchField({ search, project }: Filters) {
  const [typed, setTyped] = useState({ over: search, text: search });
  if (typed.over !== search) setTyped({ over: search, text: search });
  const { text } = typed;
  const named = namesPull(text) || (Boolean(project) && isNumber(text));
  useEffect(() => {
    if (named || text === search) return;
    const timer = setTimeout(() => setFilters({ search: text }), pauseMillis);
    return () => clearTimeout(timer);
  }, [text, search, named]);
  const go = () =>
    named ? openPull(text, { project: project || undefined }).catch(report) : setFilters({ search: text });
  return (
    <div className="relative flex min-w-52 flex-1 items-center gap-2">
      <Search className="pointer-events-none absolute left-2.5 size-3.5 text-muted" />
      <input
        type="search"
        aria-label="Search pull requests"
        placeholder="Search, or paste an address"
        title="Also takes author:NAME, label:NAME and repo:OWNER/NAME"
        value={text}
        maxLength={200}
        spellCheck={false}
        onChange={({ target }) => setTyped({ over: search, text: target.value })}
        onKeyDown={({ nativeEvent }) => sends(nativeEvent) && go()}
        className="field h-7.5 min-w-0 pl-8"
      />
      {named && <Button onClick={go}>Open</Button>}
    </div>
  );
}
