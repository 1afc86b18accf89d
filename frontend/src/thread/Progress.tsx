import { ChevronDown, Circle, CircleCheck, CircleDot, Goal, ListTodo } from "lucide-react";
import type { Conversation, Todo } from "../api/types";
import { Notice, shelf } from "../composer/Shelf";
import { usePrefs } from "../state/prefs";
import { isBusy } from "./state";

const marks = {
  pending: { icon: Circle, words: "To do", mark: "text-faint", text: "" },
  active: { icon: CircleDot, words: "In progress", mark: "text-accent-ink", text: "font-medium" },
  done: { icon: CircleCheck, words: "Done", mark: "text-good", text: "text-muted line-through decoration-faint" },
};

/** The goal and the to-do list. A finished list goes with its turn. */
export function Progress({ conversation }: { conversation: Conversation }) {
  const { goal, todos = [] } = conversation;
  return (
    <>
      {goal && (
        <Notice icon={Goal}>
          <span className="mr-1 font-medium">Goal</span> {goal}
        </Notice>
      )}
      {todos.some(({ state }) => state !== "done" || isBusy(conversation)) && <Todos todos={todos} />}
    </>
  );
}

function Todos({ todos }: { todos: Todo[] }) {
  const open = usePrefs((prefs) => prefs.todos);
  const current = todos.find(({ state }) => state === "active") ?? todos.find(({ state }) => state === "pending");
  return (
    <section aria-label="To-dos" className={`${shelf} overflow-hidden`}>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => usePrefs.setState({ todos: !open })}
        className="flex h-9 w-full items-center gap-2 rounded-xl pr-2.5 pl-3 text-left"
      >
        <ListTodo className="size-3.5 text-muted" />
        <span className="shrink-0 font-medium tabular-nums">
          {todos.filter(({ state }) => state === "done").length} of {todos.length} done
        </span>
        <span className="flex-1 truncate text-muted">{!open && current?.text}</span>
        <ChevronDown className={`text-muted ${open ? "" : "rotate-180"}`} />
      </button>
      {open && (
        <ol tabIndex={0} className="max-h-[22vh] overflow-y-auto px-3 pb-2">
          {todos.map(({ text, state }, index) => {
            const { icon: Icon, words, mark, text: look } = marks[state];
            return (
              <li key={index} className="flex gap-2 py-0.5">
                <Icon role="img" aria-label={words} className={`mt-[3px] size-3.5 ${mark}`} />
                <span className={`wrap-anywhere ${look}`}>{text}</span>
              </li>
            );
          })}
        </ol>
      )}
    </section>
  );
}
