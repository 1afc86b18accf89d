import { useMutation } from "@tanstack/react-query";
import { MessageSquarePlus, SquareArrowOutUpRight, Undo2 } from "lucide-react";
import { createContext, use } from "react";
import { call, hasCode, messageOf, type Input, type Output } from "../api/client";
import { IconButton } from "../ui/Button";
import { baseName, count } from "../ui/format";
import { Ask, showModal } from "../ui/Modal";
import { offerUndo, report } from "../ui/toast";
import { act, refresh } from "./live";
import { beginComment } from "./review/comments";
import type { Row } from "./tree";
import type { ChangedFile, DiffQuery, FolderRef } from "./types";

/** The diff that the pane shows. */
export const Shown = createContext<DiffQuery>({ thread: "" });

export const isUncommitted = ({ scope }: DiffQuery) => scope === "uncommitted" || scope === "staged";

export const filesText = (paths: string[]) =>
  paths.length === 1 ? baseName(paths.join()) : count(paths.length, "file");

export async function discard(choice: Input<"changes.discard">) {
  const done = await act("changes.discard", choice);
  const { thread, folder } = choice;
  if (done.skipped?.length) report(`Left alone, as a repository of its own: ${done.skipped.join(", ")}`);
  if (done.paths.length > 0) offerUndo(`Discarded ${filesText(done.paths)}`, () => restore({ thread, folder }, done));
}

/** Undoes a discard, and asks first if that would replace newer work. */
export async function restore(at: FolderRef, { id, paths }: Output<"changes.discard">) {
  try {
    await act("changes.undo", { ...at, id });
  } catch (error) {
    // Other conflicts, such as a folder in the way, cannot be forced.
    if (!hasCode(error, "conflict") || !messageOf(error).includes("--force")) throw error;
    showModal(
      <Ask
        title={`Restore ${filesText(paths)} over newer changes?`}
        description={`${messageOf(error).split(";")[0]}. What is replaced can be restored in turn.`}
        confirm="Restore"
        submit={() => act("changes.undo", { ...at, id, force: true })}
      />,
    );
  }
}

/** Stages the files at a path, or with none, every file. */
export function StageBox({ files, path, tabIndex }: { files: ChangedFile[]; path?: string; tabIndex?: number }) {
  const { thread, folder } = use(Shown);
  const choice = path ? { paths: [path] } : { all: true };
  const stage = useMutation({
    // Not act(): staging changes no file, so it is not worth a scan of every thread for conflicts.
    mutationFn: (on: boolean) => call("changes.stage", { thread, folder, ...choice, unstage: !on }).finally(refresh),
    onError: report,
  });
  const all = stage.isPending ? stage.variables : files.every(({ staged }) => staged === "all");
  const some = !stage.isPending && !all && files.some(({ staged }) => staged);
  const label = `Stage ${path ?? "all files"}`;
  return (
    <input
      ref={(box) => void (box && (box.indeterminate = some))}
      type="checkbox"
      aria-label={label}
      title={files.some(({ status }) => status === "conflicted") ? `${label}, which marks conflicts resolved` : label}
      tabIndex={tabIndex}
      checked={all}
      onChange={() => stage.mutate(!all)}
      className="checkbox"
    />
  );
}

export function RowMark({ row }: { row: Row }) {
  return <StageBox files={row.files} path={row.path.replace(/\/$/, "")} tabIndex={-1} />;
}

export function FileTools({ file, line }: { file: ChangedFile; line?: number }) {
  const query = use(Shown);
  const { thread, folder, scope } = query;
  const { path } = file;
  return (
    <>
      <div className="flex not-group-focus-within/file:not-group-hover/file:opacity-55">
        <IconButton label="Comment on the file" icon={MessageSquarePlus} onClick={() => beginComment(query, path)} />
        {file.status !== "deleted" && (
          <IconButton
            label="Open in editor"
            icon={SquareArrowOutUpRight}
            onClick={() => call("editor.open", { thread, folder, scope, path, line }).catch(report)}
          />
        )}
        {scope === "uncommitted" && (
          <IconButton
            label="Discard changes"
            icon={Undo2}
            onClick={() => discard({ thread, folder, paths: [path] }).catch(report)}
          />
        )}
      </div>
      {isUncommitted(query) && (
        <span className="mr-1 -ml-0.5 flex">
          <StageBox files={[file]} path={path} />
        </span>
      )}
    </>
  );
}
