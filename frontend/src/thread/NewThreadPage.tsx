import { Bot, Folder, FolderPlus, MessagesSquare } from "lucide-react";
import { call } from "../api/client";
import { useCall, useHarnesses } from "../api/queries";
import type { Harness, Project } from "../api/types";
import { Composer } from "../composer/Composer";
import type { Draft } from "../composer/draft";
import { ModePicker } from "../composer/ModePicker";
import { FirstRun } from "../harness/FirstRun";
import { HarnessCheck } from "../harness/HarnessCheck";
import { Scripted } from "../harness/Scripted";
import { addFolder } from "../project/actions";
import { Page } from "../shell/Page";
import { usePrefs } from "../state/prefs";
import { navigate, threadHref } from "../state/route";
import { useStore } from "../state/store";
import { expectThread } from "../state/sync";
import { Logo } from "../ui/Logo";
import { Picker } from "../ui/Menu";
import { chooseHarness, chooseProject } from "./choices";

export function NewThreadPage() {
  const blank = useStore(({ overview }) => overview.projects.length + overview.threads.length === 0);
  const firstRun = usePrefs((prefs) => prefs.project !== "") && blank;
  return <Page title={firstRun ? "Get started" : "New thread"}>{firstRun ? <FirstRun /> : <NewThread />}</Page>;
}

function NewThread() {
  const prefs = usePrefs();
  const projects = useStore((store) => store.overview.projects);
  const harnesses = useHarnesses().data ?? [];
  const project = chooseProject(projects, prefs.project);
  const defaults = useCall("daemon.status", {}).data;
  const harness = chooseHarness(harnesses, prefs.harness, defaults?.harness);
  const mode = prefs.mode ?? defaults?.permissions;

  async function start({ id, key, text }: Draft) {
    const thread = await call("thread.create", {
      project: project?.id,
      harness: harness?.name ?? prefs.harness,
      permissions: mode,
      // A retry means the same thread, unless the owner has chosen otherwise since.
      key: [id, project?.id, prefs.harness, prefs.mode].join(":"),
    });
    await call("prompt.send", { thread: thread.id, text, key });
    expectThread(thread);
    navigate(threadHref(thread.id));
  }

  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto">
      <div className="column m-auto max-w-180 pt-8 pb-[14vh]">
        <Logo className="mx-auto size-9" />
        <h2 className="mt-4 mb-7 text-center text-title font-semibold tracking-tight text-balance wrap-anywhere">
          {project ? `What should we do in ${project.name}?` : "What should we do?"}
        </h2>
        <Composer name="new" rows={3} placeholder="Describe a change, or ask a question" deliver={start}>
          <ProjectPicker projects={projects} project={project} />
          {harness && <HarnessPicker harnesses={harnesses} harness={harness} />}
          {mode && <ModePicker mode={mode} harness={harness} onChange={(mode) => usePrefs.setState({ mode })} />}
        </Composer>
        {harness && !harness.ready && (
          <div className="mt-6">
            <HarnessCheck title={`${harness.label} is not ready`} />
          </div>
        )}
      </div>
    </div>
  );
}

function ProjectPicker({ projects, project }: { projects: Project[]; project?: Project }) {
  return (
    <Picker
      label="Project"
      value={project?.id ?? ""}
      choices={[
        ...projects.map(({ id, name, folders }) => ({ value: id, label: name, icon: Folder, detail: folders[0] })),
        { value: "", label: "No project", icon: MessagesSquare, detail: "Work in a private, empty folder." },
      ]}
      onChange={(project) => usePrefs.setState({ project })}
      actions={[{ label: "Add folder…", icon: FolderPlus, run: addFolder }]}
    />
  );
}

function HarnessPicker({ harnesses, harness }: { harnesses: Harness[]; harness: Harness }) {
  return (
    <Picker
      label="Harness"
      value={harness.name}
      choices={harnesses.map(({ name, label, scripted, problem, version }) => ({
        value: name,
        label,
        icon: Bot,
        detail: problem ?? version,
        tag: scripted && <Scripted />,
      }))}
      onChange={(harness) => usePrefs.setState({ harness })}
    />
  );
}
