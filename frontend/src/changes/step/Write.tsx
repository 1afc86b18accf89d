import { Dialog } from "@base-ui/react/dialog";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { useStore } from "zustand";
import { call } from "../../api/client";
import { openOutside } from "../../api/desktop";
import { draftFor } from "../../composer/draft";
import { sends } from "../../composer/keys";
import { Button } from "../../ui/Button";
import { Spinner } from "../../ui/Empty";
import { count } from "../../ui/format";
import { closeModal, Modal } from "../../ui/Modal";
import { report, toasts } from "../../ui/toast";
import { act } from "../live";
import { placeOf, type FolderRef, type Standing } from "../types";
import { showPull } from "../view";
import { push } from "./steps";
import { tell } from "./tell";

export interface WriteProps {
  at: FolderRef;
  standing: Standing;
  pullRequest?: boolean;
}

/** Asks for the message of a commit or a pull request, starting from a draft. */
export function Write(props: WriteProps) {
  return props.pullRequest ? <PullRequest {...props} /> : <Commit {...props} />;
}

function Commit(props: WriteProps) {
  const { at, standing } = props;
  const { changed, staged, branch, remote } = standing;
  const [all, setAll] = useState(false);
  async function submit(message: string, andPush: boolean) {
    const { subject, output } = await act("repo.commit", { ...at, message, all });
    // The commit stands even if the push fails, so that is reported apart.
    if (andPush) void push(at);
    else tell(`Committed “${subject}”`, output);
  }
  const files = staged && !all ? `${staged} staged of ${count(changed, "file")}` : count(changed, "file");
  return (
    <Form
      {...props}
      title="Commit"
      description={`${files}, ${branch ? `on ${branch}` : "on no branch"}`}
      label="Commit message"
      all={all}
      other={branch && remote ? "Commit and push" : undefined}
      submit={submit}
    >
      {staged > 0 && (
        <label className="mt-1 flex items-center gap-2">
          <input type="checkbox" checked={all} onChange={() => setAll(!all)} className="checkbox" />
          Include what is not staged
        </label>
      )}
    </Form>
  );
}

function PullRequest(props: WriteProps) {
  const { branch, base, ahead, changed } = props.standing;
  async function submit(message: string, draft: boolean) {
    const [title, ...body] = message.split("\n");
    const { url, form } = await act("repo.propose", { ...props.at, title, body: body.join("\n").trim(), draft });
    if (!form) {
      showPull(props.at.thread, url);
      return tell("Created the pull request");
    }
    openOutside(url);
    toasts.add({
      title: "Pushed. Finish the pull request in your browser.",
      timeout: 15_000,
      actionProps: { children: "Open", onClick: () => openOutside(url) },
    });
  }
  const left = changed ? " Uncommitted changes are left out." : "";
  return (
    <Form
      {...props}
      title="Create pull request"
      description={`${count(ahead, "commit")} from ${branch} into ${base}. The first line is the title.${left}`}
      label="Title and description"
      other="Create as draft"
      submit={submit}
    />
  );
}

interface FormProps extends WriteProps {
  title: string;
  description: string;
  label: string;
  /** The commit will have what is not staged too. */
  all?: boolean;
  /** A second way to submit. */
  other: string | undefined;
  submit(message: string, other: boolean): Promise<void>;
  children?: ReactNode;
}

/** What the owner types is kept until it is used, and a draft that arrives late never replaces it. */
function useMessage({ at, pullRequest = false, all }: FormProps) {
  const kept = draftFor(`${pullRequest ? "proposal" : "commit"}.${placeOf(at)}`);
  const typed = useStore(kept.store, ({ text }) => text);
  const [own, setOwn] = useState(typed !== "");
  const draft = useQuery({
    queryKey: ["repo.draft", at, pullRequest, all],
    queryFn: () => call("repo.draft", { ...at, pullRequest, all }),
    enabled: !own,
    staleTime: Infinity,
    gcTime: 0,
  });
  return {
    draft,
    own,
    text: own ? typed : draft.isFetching ? "" : (draft.data?.message ?? ""),
    edit(text: string) {
      setOwn(true);
      kept.edit(text);
    },
    redraft() {
      setOwn(false);
      void draft.refetch();
    },
    used: kept.clear,
  };
}

function Form(props: FormProps) {
  const { title, description, label, other, submit, children } = props;
  const { draft, own, text, edit, redraft, used } = useMessage(props);
  const send = useMutation({ mutationFn: (other: boolean) => submit(text.trim(), other), onSuccess: used });
  const field = useRef<HTMLTextAreaElement>(null);
  const ready = text.trim() !== "" && !send.isPending;
  const drafting = draft.isFetching && !own;
  // If the dialog is closed meanwhile, a failure must still be told.
  const go = (other: boolean) => {
    if (!ready) return;
    edit(text);
    send.mutateAsync(other, { onSuccess: closeModal }).catch((error) => field.current ?? report(error));
  };
  const hint = own || drafting ? "" : (draft.error?.message ?? (draft.data?.plain && "Drafted without a model."));
  return (
    <Modal className="top-[14%] flex max-h-[80%] max-w-140 flex-col overflow-y-auto p-5">
      <Dialog.Title className="text-lg font-semibold">{title}</Dialog.Title>
      <Dialog.Description className="mt-1 wrap-anywhere text-muted">{description}</Dialog.Description>
      <textarea
        ref={field}
        aria-label={label}
        placeholder={drafting ? "Drafting… or write your own." : label}
        value={text}
        readOnly={send.isPending}
        onChange={({ target }) => edit(target.value)}
        onKeyDown={(event) => (event.metaKey || event.ctrlKey) && sends(event.nativeEvent) && go(false)}
        className="field mt-4 h-40 shrink-0 resize-none py-2"
      />
      <div className="mt-1.5 flex items-center gap-2">
        <p className="flex-1 text-sm text-muted">{hint}</p>
        <Button look="quiet" disabled={drafting || send.isPending} className="-mr-2" onClick={redraft}>
          {drafting ? <Spinner /> : <Sparkles />}
          Draft again
        </Button>
      </div>
      {children}
      {send.error && (
        <p role="alert" className="mt-3 whitespace-pre-wrap wrap-anywhere text-danger">
          {send.error.message}
        </p>
      )}
      <div className="mt-4 flex flex-wrap justify-end gap-2">
        <Dialog.Close render={<Button />}>{send.isPending ? "Close" : "Cancel"}</Dialog.Close>
        {other && (
          <Button disabled={!ready} onClick={() => go(true)}>
            {other}
          </Button>
        )}
        <Button look="primary" disabled={!ready} onClick={() => go(false)}>
          {send.isPending && <Spinner />}
          {props.pullRequest ? "Create" : title}
        </Button>
      </div>
    </Modal>
  );
}
