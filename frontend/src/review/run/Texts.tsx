import { Dialog } from "@base-ui/react/dialog";
import { ChevronLeft, ChevronRight, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useCall } from "../../api/queries";
import { revealed } from "../../transcript/text";
import { IconButton } from "../../ui/Button";
import { CopyButton } from "../../ui/Copy";
import { Failed, Loading } from "../../ui/Empty";
import { Modal } from "../../ui/Modal";
import { Segments } from "../../ui/Segments";

const parts = [{ value: "prompt", label: "Prompt" } as const, { value: "answer", label: "Answer" } as const];

export function ExchangeDialog({ id, attempt, title }: { id: string; attempt: number; title: string }) {
  const [part, setPart] = useState<"prompt" | "answer">("prompt");
  const read = useCall("review.attempt", { id, attempt });
  return (
    <Verbatim title={title} name={part} text={read.data?.[part]} read={read}>
      <Segments<typeof part> label="Show" value={part} choices={parts} onChange={setPart} />
    </Verbatim>
  );
}

export function InputDialog({ id, pages }: { id: string; pages: number }) {
  const [page, setPage] = useState(0);
  const read = useCall("review.input", { id, page });
  return (
    <Verbatim title="What the reviewers were given" name={`page ${page + 1}`} text={read.data?.text} read={read}>
      <span role="status" className="text-sm text-muted">
        {page === 0 ? "Description and feedback" : `Diff, page ${page} of ${pages}`}
      </span>
      <IconButton label="Previous page" icon={ChevronLeft} disabled={page === 0} onClick={() => setPage(page - 1)} />
      <IconButton label="Next page" icon={ChevronRight} disabled={page >= pages} onClick={() => setPage(page + 1)} />
    </Verbatim>
  );
}

interface Props {
  title: string;
  name: string;
  text: string | undefined;
  read: { error: Error | null; refetch(): void };
  /** The controls that choose the text. */
  children: ReactNode;
}

/** A text as it was sent or received, with its hidden characters spelled out. */
function Verbatim({ title, name, text, read, children }: Props) {
  return (
    <Modal className="top-[8%] flex h-[84%] max-w-220 flex-col overflow-hidden">
      <div className="flex flex-wrap items-center gap-1.5 border-b border-line py-2.5 pr-2.5 pl-4">
        <Dialog.Title className="mr-auto font-semibold wrap-anywhere">{title}</Dialog.Title>
        {children}
        <CopyButton label={`Copy the ${name}`} text={text ?? ""} />
        <Dialog.Close render={<IconButton label="Close" icon={X} />} />
      </div>
      {text ? (
        <pre
          key={name}
          tabIndex={0}
          className="min-h-0 flex-1 overflow-y-auto bg-sunken px-4 py-3 text-sm/[1.65] wrap-anywhere whitespace-pre-wrap"
        >
          {revealed(text)}
        </pre>
      ) : text === "" ? (
        <p className="m-auto text-muted">There is no {name}.</p>
      ) : read.error ? (
        <Failed title="It did not load" message={read.error.message} retry={read.refetch} />
      ) : (
        <Loading label="Reading…" />
      )}
    </Modal>
  );
}
