import { FolderPlus } from "lucide-react";
import { addFolder, addProject, draftIn } from "../project/actions";
import { Button } from "../ui/Button";
import { Logo } from "../ui/Logo";
import { Section } from "../ui/Section";
import { report } from "../ui/toast";
import { HarnessCheck } from "./HarnessCheck";

export function FirstRun() {
  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto">
      <div className="m-auto flex w-full max-w-140 flex-col gap-6 px-5 pt-8 pb-16">
        <div className="mb-2 text-center">
          <Logo className="mx-auto size-11" />
          <h2 className="mt-5 text-title font-semibold tracking-tight">Welcome to Osmia</h2>
          <p className="mt-2 text-body text-balance text-muted">
            Hand work to a coding agent. It gets done whether or not this window is open.
          </p>
        </div>
        <HarnessCheck title="1. Have one coding agent ready" />
        <Section title="2. Add a folder">
          <div className="p-4">
            <p className="text-muted">A folder becomes a project. Its threads and terminals work inside it.</p>
            <div className="mt-3 flex flex-wrap gap-2">
              <Button look="primary" onClick={() => addFolder().catch(report)}>
                <FolderPlus />
                Add a folder…
              </Button>
              <Button onClick={() => addProject("clone").catch(report)}>Clone a repository…</Button>
              <Button look="quiet" onClick={() => draftIn("")}>
                Start without one
              </Button>
            </div>
          </div>
        </Section>
        <p className="text-center text-muted">
          Already working with an agent?{" "}
          <a href="#/import" className="text-ink underline decoration-faint/60 underline-offset-2">
            Import its sessions
          </a>
        </p>
      </div>
    </div>
  );
}
