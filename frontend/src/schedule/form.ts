import type { Input } from "../api/client";
import type { Schedule, Target, ThreadTemplate } from "../api/types";
import type { Limits } from "../budget/limits";

type Trigger = NonNullable<Schedule["trigger"]>;

/** A schedule as the editor holds it. It keeps what was typed for the choices not taken, too. */
export interface Form {
  name: string;
  prompt: string;
  start: "time" | Trigger["kind"];
  when: string;
  zone: string;
  webhook: Trigger;
  files: Trigger;
  where: "new" | "tab";
  /** The label is for when the tab is no longer there to give its own. */
  tab?: Target & { label: string };
  template: ThreadTemplate;
  ceiling: Schedule["ceiling"];
  check: string;
  /** The check's time limit, as typed. */
  minutes: string;
  limits?: Limits;
}

export const blankForm = (zone: string, template: ThreadTemplate): Form => ({
  name: "",
  prompt: "",
  start: "time",
  when: "",
  zone,
  webhook: { kind: "webhook" },
  files: { kind: "files" },
  where: "new",
  template,
  ceiling: "full",
  check: "",
  minutes: "10",
  limits: {},
});

export function formOf(schedule: Schedule, blank: Form): Form {
  const { name = "", prompt, when, zone, trigger, newThread, thread, conversation, target, ceiling, check } = schedule;
  return {
    ...blank,
    ...{ name, prompt, when, zone, ceiling },
    start: trigger?.kind ?? "time",
    ...(trigger && { [trigger.kind]: trigger }),
    ...(newThread ? { template: newThread } : { where: "tab", tab: { thread, tab: conversation, label: target } }),
    ...(check && { check: check.command, minutes: String((check.seconds ?? 600) / 60) }),
  };
}

const choosable = (ceiling: Form["ceiling"]) => (ceiling === "outsider" ? "ask" : ceiling);

/** A copy is the owner's own, whoever caused the first. */
export function copyOf(schedule: Schedule): Form {
  return { ...formOf(schedule, blankForm(schedule.zone, {})), ceiling: choosable(schedule.ceiling) };
}

/** What the owner has yet to fill in, in a sentence. */
export function lackOf(form: Form): string | undefined {
  if (!form.prompt.trim()) return "Write the prompt that the agent will get.";
  if (form.start === "time" && !form.when.trim()) return "Say when it runs, such as “every weekday at 9”.";
  if (form.where === "tab" && !form.tab) return "Choose the conversation that it runs in.";
}

const triggerOf = (form: Form) => (form.start === "time" ? undefined : form[form.start]);

const destinationOf = ({ where, tab, template }: Form) =>
  where === "new" ? { newThread: template } : { thread: tab?.thread, tab: tab?.tab };

const checkOf = ({ check, minutes }: Form) => ({ command: check, seconds: Math.round(Number(minutes) * 60) });

export function additionOf(form: Form, key: string | undefined): Input<"schedule.add"> {
  const { name, prompt, zone } = form;
  const ceiling = choosable(form.ceiling);
  return {
    ...{ name, prompt, zone, ceiling, key },
    when: form.when.trim(),
    ...destinationOf(form),
    trigger: triggerOf(form),
    check: checkOf(form),
  };
}

/** Only what was touched: "in 30 minutes" sent again would move the run, and a target that is gone would be refused. */
export function editOf(id: string, saved: Form, changes: Partial<Form>): Input<"schedule.edit"> {
  const form = { ...saved, ...changes };
  const touched = (...fields: (keyof Form)[]) => fields.some((field) => field in changes);
  const trigger = triggerOf(form);
  const when = changes.when?.trim();
  const { name, prompt, zone } = changes;
  const ceiling = changes.ceiling === "outsider" ? undefined : changes.ceiling;
  return {
    ...{ id, name, prompt, zone, ceiling },
    ...(when !== undefined && (when ? { when } : { noWhen: true })),
    ...(touched("start", "webhook", "files") && (trigger ? { trigger } : { noTrigger: true })),
    ...((touched("tab", "template") || form.where !== saved.where) && destinationOf(form)),
    ...(touched("check", "minutes") && { check: checkOf(form) }),
  };
}
