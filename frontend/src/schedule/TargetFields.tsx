import { ChevronDown, CircleAlert, Hand, MessageSquare, Shield } from "lucide-react";
import type { ReactNode } from "react";
import { useCall, useKind, useKinds } from "../api/queries";
import type { Schedule, ThreadTemplate } from "../api/types";
import { HarnessPicker } from "../composer/HarnessPicker";
import { ModePicker, modes } from "../composer/ModePicker";
import { fitted, useOffer } from "../composer/offer";
import { ModelPickers } from "../composer/OptionPickers";
import { usePrefs } from "../state/prefs";
import { useStore, useThread } from "../state/store";
import { chooseHarness, chooseProject } from "../thread/choices";
import { ProjectPicker } from "../thread/PlacePickers";
import { Button } from "../ui/Button";
import { Picker, type Choice } from "../ui/Menu";
import { showModal } from "../ui/Modal";
import { Section } from "../ui/Section";
import { Segments } from "../ui/Segments";
import { useWorkspace, WorkspacePicker } from "../worktree/WorkspacePicker";
import type { Fields } from "./Editor";
import type { Form } from "./form";
import { TabDialog, tabLabel } from "./TabDialog";

/** The project and harness of the owner's last thread, but the settings' mode: nobody watches these runs. */
export function useUsualTemplate(): ThreadTemplate {
  const prefs = usePrefs();
  const projects = useStore((store) => store.overview.projects);
  const settings = useCall("settings.get", {}).data;
  const kinds = useKinds()?.filter(({ enabled }) => enabled) ?? [];
  const harness = settings && chooseHarness(kinds, prefs.harness, settings.harness)?.name;
  return { project: chooseProject(projects, prefs.project)?.id, harness, permissions: settings?.permissions };
}

/** The template without what its project, harness or model lacks. */
export function useFittedTemplate({ where, template: chosen }: Form) {
  const { project, worktree, base: branch, harness, permissions } = chosen;
  const workspace = useWorkspace(project, { worktree, base: project && branch ? { project, branch } : undefined });
  const kind = useKind(harness);
  // To list its models a harness has to be started.
  const offer = useOffer(where === "new" ? kind : undefined, { project }, chosen.model);
  const { model, effort } = kind ? fitted(chosen, kind, offer.model) : chosen;
  return { workspace, kind, offer, template: { project, ...workspace.request, harness, model, effort, permissions } };
}

interface Props extends Fields {
  fit: ReturnType<typeof useFittedTemplate>;
  /** The saved schedule, for as long as its target has not been replaced. */
  kept?: Schedule;
}

export function TargetFields(props: Props) {
  const { form, change } = props;
  return (
    <Section title="Runs in">
      <div className="@container flex flex-col gap-3 p-4">
        <Segments
          label="Target"
          value={form.where}
          onChange={(where) => change({ where })}
          choices={[
            { value: "new", label: "A new thread each time" },
            { value: "tab", label: "One conversation" },
          ]}
        />
        {form.where === "new" ? <TemplateFields {...props} /> : <TabFields {...props} />}
      </div>
    </Section>
  );
}

const pickers = "-mx-1 flex flex-wrap gap-0.5";

function TemplateFields({ form, change, fit: { workspace, kind, offer, template }, kept }: Props) {
  const projects = useStore((store) => store.overview.projects);
  const project = projects.find(({ id }) => id === template.project);
  const set = (next: ThreadTemplate) => change({ template: { ...form.template, ...next } });
  const lost = kept?.newThread && kept.unavailable ? kept.target : template.project && !project && "Its project";
  if (lost) {
    return (
      <Unavailable label={lost} why="The project was removed.">
        <Button onClick={() => set({ project: projects[0]?.id, base: undefined })}>Choose another project</Button>
      </Unavailable>
    );
  }
  return (
    <div className={pickers}>
      <ProjectPicker
        projects={projects}
        project={project}
        onChange={(project) => set({ project: project || undefined, base: undefined })}
      />
      <WorkspacePicker workspace={workspace} onChange={({ worktree, base }) => set({ worktree, base: base?.branch })} />
      {template.harness && (
        <HarnessPicker
          harness={template.harness}
          onChange={(harness) => set({ harness, model: undefined, effort: undefined })}
        />
      )}
      <ModelPickers
        kind={kind && { ...kind, can: { ...kind.can, fast: false } }}
        offer={offer}
        options={template}
        onChange={set}
      />
      {template.permissions && (
        <ModePicker mode={template.permissions} kind={kind} onChange={(permissions) => set({ permissions })} />
      )}
      {form.ceiling !== "full" && <Ceiling form={form} change={change} />}
    </div>
  );
}

function TabFields({ form, change }: Props) {
  const kinds = useKinds() ?? [];
  const thread = useThread(form.tab?.thread);
  const tab = thread?.conversations.find(({ id }) => id === form.tab?.tab);
  const choose = () => showModal(<TabDialog chosen={form.tab?.tab} choose={(tab) => change({ tab })} />);
  if (form.tab && (!tab || thread?.archived)) {
    const why = tab ? "Its thread is archived." : "This conversation is gone.";
    return (
      <Unavailable label={form.tab.label} why={why}>
        <Button onClick={choose}>Choose another conversation</Button>
      </Unavailable>
    );
  }
  return (
    <>
      <div className={pickers}>
        <Button look="quiet" aria-haspopup="dialog" className="min-w-0 shrink! px-2! text-ink!" onClick={choose}>
          <MessageSquare />
          <span className="truncate">{thread && tab ? tabLabel(thread, tab, kinds) : "Choose a conversation"}</span>
          <ChevronDown className="-ml-0.5 size-3 opacity-70" />
        </Button>
        <Ceiling form={form} change={change} />
      </div>
      <p className="-mt-1 text-sm text-muted">
        Each run sees the ones before, and waits while the conversation is busy.
      </p>
    </>
  );
}

export const ceilings: Choice<Form["ceiling"]>[] = [
  { value: "outsider", label: "At most: Ask first, even to read other folders", icon: Hand },
  ...modes.filter(({ value }) => value !== "full").map((mode) => ({ ...mode, label: `At most: ${mode.label}` })),
  { value: "full", label: "Its own permissions", icon: Shield, detail: "A run may do what its conversation may." },
];

function Ceiling({ form: { ceiling }, change }: Fields) {
  // Only a schedule made in a webhook's turn has an outsider's.
  const choices = ceilings.filter(({ value }) => value !== "outsider" || value === ceiling);
  return <Picker label="Limit on runs" value={ceiling} choices={choices} onChange={(ceiling) => change({ ceiling })} />;
}

function Unavailable({ label, why, children }: { label: string; why: string; children: ReactNode }) {
  return (
    <div className="flex flex-wrap items-center gap-2.5 rounded-lg bg-accent-wash py-2 pr-2 pl-3">
      <CircleAlert className="text-accent-ink" />
      <p className="min-w-0 flex-[1_1_12rem] wrap-anywhere">
        <span className="font-medium">{label}</span>
        <span className="block text-sm text-muted">{why}</span>
      </p>
      {children}
    </div>
  );
}
