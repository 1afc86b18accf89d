import { useMutation, useQuery } from "@tanstack/react-query";
import type { KeyboardEvent } from "react";
import { call } from "../api/client";
import { queries } from "../api/queries";
import type { Schedule } from "../api/types";
import { LimitFields } from "../budget/LimitFields";
import { saveLimits } from "../budget/limits";
import { composing } from "../composer/keys";
import { literal } from "../project/Form";
import { Page, Sheet } from "../shell/Page";
import { navigate, scheduleHref } from "../state/route";
import { Button } from "../ui/Button";
import { Section } from "../ui/Section";
import { report } from "../ui/toast";
import { changeDraft, clearDraft, discardDraft, unsaved, useDrafts, type Draft } from "./draft";
import { additionOf, blankForm, editOf, formOf, lackOf, type Form } from "./form";
import { TargetFields, useFittedTemplate, useUsualTemplate } from "./TargetFields";
import { WhenFields } from "./WhenFields";
import { localZone } from "./words";

export interface Fields {
  form: Form;
  change(change: Partial<Form>): void;
}

/** The form before any change. A saved schedule's limits come later than the rest. */
function useSaved(schedule: Schedule | undefined) {
  const account = { scope: "schedule", id: schedule?.id } as const;
  const { data: budget } = useQuery({
    queryKey: ["budget.get", account],
    queryFn: () => call("budget.get", account),
    enabled: schedule !== undefined,
  });
  const blank = blankForm(localZone, useUsualTemplate());
  return schedule ? { ...formOf(schedule, blank), limits: budget?.usual ?? budget?.limits } : blank;
}

async function store(id: string, saved: Form, { key, ...changes }: Draft) {
  const form = { ...saved, ...changes };
  const lack = lackOf(form);
  if (lack) throw new Error(lack);
  const schedule = await (id === unsaved
    ? call("schedule.add", additionOf(form, key))
    : call("schedule.edit", editOf(id, saved, changes)));
  // The schedule is saved by now, so a failure here must not invite a second one.
  if (changes.limits)
    await saveLimits({ scope: "schedule", id: schedule.id }, changes.limits, saved.limits).catch(report);
  return schedule;
}

/** With no schedule, it makes a new one. */
export function Editor({ schedule }: { schedule?: Schedule }) {
  const id = schedule?.id ?? unsaved;
  const changes = useDrafts((drafts) => drafts[id]) ?? {};
  const saved = useSaved(schedule);
  const form = { ...saved, ...changes };
  const fit = useFittedTemplate(form);
  const save = useMutation({
    mutationFn: () => store(id, saved, changes.template ? { ...changes, template: fit.template } : changes),
    onSuccess(result) {
      queries.setQueryData(["schedule.get", { id: result.id }], result);
      navigate(scheduleHref(result.id));
      clearDraft(id);
    },
  });
  function change(change: Partial<Form>) {
    changeDraft(id, change);
    if (save.isError) save.reset();
  }
  function cancel() {
    navigate(schedule ? scheduleHref(id) : "#/scheduled");
    discardDraft(id);
  }
  // The same words leave a repeating schedule as it is, and are read afresh for a one-time one.
  const retimed = "when" in changes && !(schedule?.repeats && form.when.trim() === schedule.when);
  const fields = { form, change };
  return (
    <Page title={schedule ? "Edit schedule" : "New schedule"}>
      <form
        className="flex min-h-0 flex-1 flex-col"
        onKeyDown={onKeyDown}
        onSubmit={(event) => {
          event.preventDefault();
          if (!save.isPending) save.mutate();
        }}
      >
        <Sheet>
          <PromptFields {...fields} />
          <WhenFields {...fields} kept={retimed ? undefined : schedule} />
          <TargetFields {...fields} fit={fit} kept={changes.tab || changes.template ? undefined : schedule} />
          <CheckFields {...fields} />
          {form.limits && (
            <Section title="Budget for each day">
              <div className="p-4">
                <LimitFields value={form.limits} onChange={(limits) => change({ limits })} />
                <p className="mt-2 text-sm text-muted">The limits on all unattended work apply as well.</p>
              </div>
            </Section>
          )}
        </Sheet>
        <div className="border-t border-line py-2.5">
          <div className="column flex items-center gap-2">
            <p role="alert" className="min-w-0 flex-1 wrap-anywhere text-danger">
              {save.error?.message}
            </p>
            <Button onClick={cancel}>Cancel</Button>
            <Button type="submit" look="primary" disabled={save.isPending}>
              {schedule ? "Save" : "Schedule"}
            </Button>
          </div>
        </div>
      </form>
    </Page>
  );
}

/** Enter alone does not save, since the fields further down may not have been looked at. */
function onKeyDown(event: KeyboardEvent<HTMLFormElement>) {
  if (event.key !== "Enter" || composing(event.nativeEvent)) return;
  const saves = event.metaKey || event.ctrlKey;
  if (saves || event.target instanceof HTMLInputElement) event.preventDefault();
  if (saves) event.currentTarget.requestSubmit();
}

function PromptFields({ form, change }: Fields) {
  return (
    <div className="card outline-accent-ink/60 focus-within:outline-1">
      <input
        aria-label="Name"
        placeholder="Name (optional)"
        maxLength={200}
        autoComplete="off"
        value={form.name}
        onChange={(event) => change({ name: event.target.value })}
        className="w-full px-4 pt-3 text-lg font-semibold outline-none"
      />
      <textarea
        aria-label="Prompt"
        placeholder="What should the agent do each time?"
        autoFocus
        rows={4}
        value={form.prompt}
        onChange={(event) => change({ prompt: event.target.value })}
        className="block field-sizing-content max-h-80 min-h-24 w-full resize-none px-4 pt-1.5 pb-3 text-body outline-none"
      />
    </div>
  );
}

function CheckFields({ form, change }: Fields) {
  return (
    <Section title="Check">
      <div className="p-4">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
          <textarea
            aria-label="Check command"
            placeholder="A command, such as npm test (optional)"
            rows={1}
            maxLength={10_000}
            {...literal}
            value={form.check}
            onChange={(event) => change({ check: event.target.value })}
            className="field field-sizing-content h-auto min-h-8 flex-[1_1_16rem] resize-none py-1.5 font-mono text-sm placeholder:font-sans placeholder:text-base"
          />
          {form.check && (
            <label className="flex items-center gap-2 text-muted">
              within
              <input
                type="number"
                required
                min={0.01}
                max={1440}
                step="any"
                value={form.minutes}
                onChange={(event) => change({ minutes: event.target.value })}
                className="field w-18 text-ink"
              />
              minutes
            </label>
          )}
        </div>
        <p className="mt-2 text-sm text-muted">
          It runs in the thread's folder after each turn, and the run fails unless it succeeds. Three failures in a row
          pause the schedule.
        </p>
      </div>
    </Section>
  );
}
