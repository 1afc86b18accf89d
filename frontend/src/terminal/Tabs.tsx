import { CircleAlert, CircleCheck, SquareTerminal, X } from "lucide-react";
import type { KeyboardEvent } from "react";
import type { Terminal } from "../api/types";

/** A tab's name. Those of the same program are numbered from the second on. */
export function nameOf(terminal: Terminal, all: Terminal[]) {
  const place = all.filter((other) => other.title === terminal.title).indexOf(terminal);
  return place > 0 ? `${terminal.title} ${place + 1}` : terminal.title;
}

interface Props {
  terminals: Terminal[];
  selected?: Terminal;
  /** Arrow keys leave the keyboard on the tabs; a click or Enter gives it to the terminal. */
  select: (id: string, focus: boolean) => void;
  close: (id: string) => void;
}

export function Tabs({ terminals, selected, select, close }: Props) {
  function onKeyDown(event: KeyboardEvent, terminal: Terminal) {
    if (event.key === "Delete") close(terminal.id);
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const index = (terminals.indexOf(terminal) + step + terminals.length) % terminals.length;
    select((terminals[index] ?? terminal).id, false);
    (event.currentTarget.parentElement?.children[index] as HTMLElement).focus();
  }

  return (
    <div role="tablist" aria-label="Terminals" className="flex min-w-0 gap-0.5 overflow-x-auto [scrollbar-width:none]">
      {terminals.map((terminal) => {
        const name = nameOf(terminal, terminals);
        const Icon = terminal.exit === undefined ? SquareTerminal : terminal.exit === 0 ? CircleCheck : CircleAlert;
        return (
          <button
            key={terminal.id}
            ref={terminal === selected ? reveal : undefined}
            type="button"
            role="tab"
            aria-label={terminal.exit === undefined ? name : `${name}, exited`}
            aria-selected={terminal === selected}
            aria-keyshortcuts="Delete"
            tabIndex={terminal === selected ? 0 : -1}
            className="group flex h-6.5 shrink-0 items-center gap-1.5 rounded-md pr-1 pl-2 text-sm text-muted hover:bg-hover aria-selected:bg-selected aria-selected:text-ink"
            onClick={() => select(terminal.id, true)}
            onKeyDown={(event) => onKeyDown(event, terminal)}
          >
            <Icon className={`size-3.5 ${terminal.exit ? "text-danger" : ""}`} />
            <span className="max-w-40 truncate">{name}</span>
            {/* A tab may hold no control, so this is for the pointer alone, and Delete for the keyboard. */}
            <span
              title={`Close ${name}`}
              className="invisible rounded p-0.5 group-hover:visible group-aria-selected:visible hover:bg-selected"
              onClick={(event) => {
                event.stopPropagation();
                close(terminal.id);
              }}
            >
              <X className="size-3" />
            </span>
          </button>
        );
      })}
    </div>
  );
}

function reveal(tab: HTMLElement | null) {
  tab?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
