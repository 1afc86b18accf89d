import { useMutation } from "@tanstack/react-query";
import { Eye } from "lucide-react";
import { useState, type KeyboardEvent, type ReactNode } from "react";
import { useStore } from "zustand";
import { messageOf } from "../api/client";
import { draftFor, newKey, type Draft } from "../composer/draft";
import { composing, sends } from "../composer/keys";
import { Button, IconButton } from "../ui/Button";
import { Spinner } from "../ui/Empty";
import { offerUndo, report } from "../ui/toast";
import { AttachButton, Attached, dropHandlers } from "./Attach";
import { useUploads } from "./attachments";
import { Prose } from "./Prose";
import type { Upload } from "./types";
import { leave, useField } from "./writing";

/** One way to send what was written. */
export interface Send {
  label: string;
  run(draft: Draft, uploads: Upload[]): Promise<unknown>;
}

interface Props {
  /** Names the draft, which lasts until it is sent or cancelled. */
  name: string;
  label: string;
  /** The first is the main one, and has the shortcut. */
  ways: Send[];
  mayBeEmpty?: boolean;
  /** Why it takes no files. */
  cannotAttach?: string;
  /** Called once it is sent or cancelled. Without it there is no Cancel. */
  onClose?(): void;
  /** Brings it back, to undo a Cancel. */
  onReopen?(): void;
  /** More buttons beside the preview's. */
  tools?: ReactNode;
  /** Goes between the text and the buttons. */
  children?: ReactNode;
}

export const onlyConversation = "Only a comment in the conversation can carry images or video.";

/** A field for Markdown, with a preview and the buttons that send it. */
export function Writer({ name, label, ways, mayBeEmpty, cannotAttach, onClose, onReopen, tools, children }: Props) {
  const draft = draftFor(name);
  const text = useStore(draft.store, ({ text }) => text);
  const [preview, setPreview] = useState(false);
  const [refusal, setRefusal] = useState<string>();
  const { uploads, add, remove } = useUploads(name, cannotAttach !== onlyConversation);
  const field = useField(name, text, preview);
  function close() {
    if (!onClose) return;
    leave(field.current?.parentElement);
    onClose();
  }
  const send = useMutation({
    async mutationFn(way: Send) {
      await draft.send((sent) => way.run(sent, uploads));
      if (uploads.length > 0) await remove(uploads);
      setPreview(false);
      close();
    },
    // It may have scrolled out of the diff meanwhile.
    onError: (error) => field.current ?? report(error),
  });
  const ready = (mayBeEmpty || text.trim() !== "" || uploads.length > 0) && !send.isPending;
  function go(way: Send | undefined) {
    setRefusal(undefined);
    if (ready && way) send.mutate(way);
  }
  /** Other files make it another comment, with a key of its own. */
  async function changeFiles(work: () => Promise<void>) {
    await work().then(
      () => draft.store.setState({ key: newKey() }),
      (error) => setRefusal(messageOf(error)),
    );
  }
  async function attach(files: File[]) {
    setRefusal(cannotAttach);
    if (!cannotAttach) for (const file of files) await changeFiles(() => add(file));
  }
  function cancel() {
    draft.clear();
    close();
    if (!text.trim()) return;
    offerUndo("Discarded the draft", async () => {
      draft.edit(text);
      onReopen?.();
    });
  }
  function onKeyDown(event: KeyboardEvent) {
    if ((event.metaKey || event.ctrlKey) && sends(event.nativeEvent)) go(ways[0]);
    else if (event.key === "Escape" && !composing(event.nativeEvent) && onClose && !text) cancel();
  }
  const problem = refusal ?? send.error?.message;
  return (
    <div className="flex flex-col gap-2" onKeyDown={onKeyDown} {...dropHandlers(attach)}>
      <textarea
        ref={field}
        hidden={preview}
        aria-label={label}
        placeholder={label}
        value={text}
        readOnly={send.isPending}
        onChange={({ target }) => draft.edit(target.value)}
        onPaste={({ clipboardData: { files, types } }) =>
          files.length > 0 && !types.includes("text/plain") && attach([...files])
        }
        className="field max-h-100 min-h-18 resize-none py-2"
      />
      {preview && (
        <div role="group" aria-label="Preview" className="min-h-18 rounded-md px-2.5 py-2 shadow-control">
          {text.trim() ? <Prose text={text} /> : <p className="text-muted">Nothing to preview.</p>}
        </div>
      )}
      {uploads.length > 0 && <Attached uploads={uploads} onRemove={(gone) => changeFiles(() => remove([gone]))} />}
      {children}
      {problem && (
        <p role="alert" className="wrap-anywhere text-danger">
          {problem}
        </p>
      )}
      <div className="flex flex-wrap items-center justify-end gap-2">
        <div className="mr-auto flex">
          <IconButton label="Preview" icon={Eye} aria-pressed={preview} onClick={() => setPreview(!preview)} />
          {cannotAttach !== onlyConversation && <AttachButton cannot={cannotAttach} onFiles={attach} />}
          {tools}
        </div>
        {onClose && (
          <Button look="quiet" disabled={send.isPending} onClick={cancel}>
            Cancel
          </Button>
        )}
        {ways.toReversed().map((way) => (
          <Button
            key={way.label}
            look={way === ways[0] ? "primary" : "plain"}
            disabled={!ready}
            onClick={() => go(way)}
          >
            {send.isPending && send.variables.label === way.label && <Spinner />}
            {way.label}
          </Button>
        ))}
      </div>
    </div>
  );
}
