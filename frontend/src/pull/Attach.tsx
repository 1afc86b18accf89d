import { Paperclip, X } from "lucide-react";
import { useRef, type DragEvent } from "react";
import { IconButton } from "../ui/Button";
import { size } from "../ui/format";
import { bytesOf } from "./attachments";
import type { Upload } from "./types";

/** A thread's composer takes files dropped anywhere in the window, so these stop short of it. */
export function dropHandlers(attach: (files: File[]) => unknown) {
  function onDrag(event: DragEvent) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") attach([...event.dataTransfer.files]);
  }
  return { onDragEnter: onDrag, onDragOver: onDrag, onDragLeave: onDrag, onDrop: onDrag };
}

export function AttachButton({ cannot, onFiles }: { cannot?: string; onFiles(files: File[]): unknown }) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton
        label="Attach images or video"
        icon={Paperclip}
        onClick={() => (cannot ? onFiles([]) : picker.current?.click())}
      />
      <input
        ref={picker}
        type="file"
        accept="image/*,video/*"
        multiple
        hidden
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}

export function Attached({ uploads, onRemove }: { uploads: Upload[]; onRemove(upload: Upload): void }) {
  return (
    <ul aria-label="Attachments" className="flex flex-wrap gap-1.5">
      {uploads.map((upload, at) => (
        <li key={at} className="flex max-w-full items-center gap-1.5 rounded-md bg-hover pl-2.5 text-sm">
          <span className="truncate">{upload.name}</span>
          <span className="shrink-0 text-muted">{size(bytesOf(upload))}</span>
          <IconButton label={`Remove ${upload.name}`} icon={X} onClick={() => onRemove(upload)} />
        </li>
      ))}
    </ul>
  );
}
