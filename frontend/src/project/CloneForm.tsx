import { Dialog } from "@base-ui/react/dialog";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { call, type Output } from "../api/client";
import { queries } from "../api/queries";
import { Button } from "../ui/Button";
import { baseName, sentence } from "../ui/format";
import { closeModal } from "../ui/Modal";
import { report } from "../ui/toast";
import { draftIn } from "./actions";
import { Field, Form } from "./Form";
import { ParentField, useParent } from "./ParentField";

type Clone = Output<"clone.start">;

const list = { queryKey: ["clone.list"], queryFn: () => call("clone.list", {}) };
const running = (clone: Clone) => !clone.project && !clone.failure;

/** Reports the failure of a clone whose dialog was closed. Its success shows in the sidebar. */
async function follow(id: string) {
  for (;;) {
    const clone = (await queries.fetchQuery(list)).find((clone) => clone.id === id);
    if (clone?.failure) throw new Error(sentence(clone.failure));
    if (!clone || clone.project) return;
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

export function CloneForm() {
  const [url, setURL] = useState("");
  const [folder, setFolder] = useState("");
  const parent = useParent().trim();
  const { data: clones = [], refetch } = useQuery({
    ...list,
    refetchInterval: ({ state }) => (state.data?.some(running) ? 200 : false),
  });
  const start = useMutation({
    mutationFn: () => call("clone.start", { url, parent, folder }),
    onSuccess: () => refetch(),
  });
  const mine = clones.find(({ id }) => id === start.data?.id);
  const made = mine?.project?.id;
  useEffect(() => {
    if (!made) return;
    closeModal();
    draftIn(made);
  }, [made]);
  const leave = useEffectEvent(() => mine && running(mine) && follow(mine.id).catch(report));
  useEffect(() => () => void leave(), []);

  if (mine && !mine.failure) {
    return (
      <>
        <Progress clone={mine} dropped={start.reset} />
        <div className="mt-5 flex items-center justify-between gap-4">
          <p className="text-sm text-muted">It goes on if you close this.</p>
          <Dialog.Close render={<Button autoFocus />}>Close</Dialog.Close>
        </div>
      </>
    );
  }
  const lost = start.isSuccess && !mine ? "The daemon restarted, which stopped the clone. Try again." : undefined;
  const error = start.error?.message ?? (mine?.failure ? sentence(mine.failure) : lost);
  return (
    <Form confirm="Clone" pending={start.isPending} error={error} submit={start.mutate}>
      {clones.map((clone) => clone !== mine && !clone.project && <Progress key={clone.id} clone={clone} />)}
      <Field label="Repository URL" placeholder="git@host:team/name.git" value={url} onChange={setURL} required />
      <ParentField />
      <Field label="Folder name" placeholder="The repository's name" value={folder} onChange={setFolder} />
    </Form>
  );
}

function Progress({ clone, dropped }: { clone: Clone; dropped?: () => void }) {
  function stop() {
    dropped?.();
    call("clone.drop", { id: clone.id }).then(() => queries.invalidateQueries(list), report);
  }
  return (
    <div role="group" aria-label={baseName(clone.dir)} className="mt-2 flex items-center gap-4 rounded-lg bg-hover p-3">
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">{baseName(clone.dir)}</p>
        {clone.failure ? (
          <p className="text-sm wrap-anywhere text-danger">{sentence(clone.failure)}</p>
        ) : (
          <>
            <div role="progressbar" aria-label={clone.stage} aria-valuenow={clone.percent} className="my-1.5 bg-line">
              <div style={{ width: `${clone.percent}%` }} className="h-1 rounded-full bg-accent" />
            </div>
            <p className="text-sm text-muted tabular-nums">
              {clone.stage}
              {clone.percent > 0 ? `, ${clone.percent}%` : "…"}
            </p>
          </>
        )}
      </div>
      <Button onClick={stop}>{clone.failure ? "Dismiss" : "Stop"}</Button>
    </div>
  );
}
