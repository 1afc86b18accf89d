import { useQuery } from "@tanstack/react-query";
import { ChevronDown, FolderGit2, GitBranch, Laptop } from "lucide-react";
import { call } from "../api/client";
import { Button } from "../ui/Button";
import { lazy } from "../ui/lazy";
import { Picker } from "../ui/Menu";
import { showModal } from "../ui/Modal";

const BaseDialog = lazy(
  () => import("./BaseDialog"),
  () => null,
);

/** What the owner chose. The mode follows a draft to another project, and a base does not. */
export interface WorkspaceChoice {
  worktree?: boolean;
  base?: { project: string; branch: string };
}

/** Fits a choice to a project. Its request goes into thread.create. */
export function useWorkspace(project: string | undefined, choice: WorkspaceChoice = {}) {
  const { data: branches } = useQuery({
    queryKey: ["worktree.branches", { project }],
    queryFn: () => call("worktree.branches", { project }),
    enabled: project !== undefined,
    refetchOnWindowFocus: true,
  });
  // Until that is known, a refusal is safer than working in the owner's own checkout.
  const worktree = Boolean(project && choice.worktree && branches?.repository !== false);
  const base = worktree && choice.base?.project === project ? choice.base?.branch : undefined;
  return { project, choice, branches, request: { worktree, base } };
}

interface Props {
  workspace: ReturnType<typeof useWorkspace>;
  onChange(choice: WorkspaceChoice): void;
}

export function WorkspacePicker({ workspace: { project, choice, branches, request }, onChange }: Props) {
  if (!project || !branches?.repository) return null;
  const base = request.base ?? branches.default;
  const chooseBase = () =>
    showModal(
      <BaseDialog
        project={project}
        base={base}
        choose={(branch) => onChange({ ...choice, base: { project, branch } })}
      />,
    );
  return (
    <>
      <Picker
        label="Workspace"
        value={request.worktree ? "worktree" : "local"}
        choices={[
          {
            value: "local",
            label: "Local",
            icon: Laptop,
            detail: `Work in the project's own folder${branches.current ? `, on ${branches.current}` : ""}.`,
          },
          {
            value: "worktree",
            label: "Worktree",
            icon: FolderGit2,
            detail: branches.default
              ? "Work in a separate checkout, on a new branch."
              : "This needs a first commit in the repository.",
          },
        ]}
        onChange={(mode) => onChange({ ...choice, worktree: mode === "worktree" })}
      />
      {request.worktree && base && (
        <Button
          look="quiet"
          aria-haspopup="dialog"
          title={`Start from: ${base}`}
          className="relative max-w-56 min-w-0 shrink! px-2!"
          onClick={chooseBase}
        >
          <GitBranch />
          <span className="sr-only">Start from:</span>
          <span className="truncate">{base}</span>
          <ChevronDown className="-ml-0.5 size-3 opacity-70" />
        </Button>
      )}
    </>
  );
}
