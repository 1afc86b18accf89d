import { Dialog } from "@base-ui/react/dialog";
import { useQuery } from "@tanstack/react-query";
import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, X } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import { IconButton } from "../ui/Button";
import { CopyButton } from "../ui/Copy";
import { Failed, Loading } from "../ui/Empty";
import { size } from "../ui/format";
import { Modal } from "../ui/Modal";
import { withoutEscapes } from "./text";

/** The most that log.output returns at once. */
const piece = 1 << 20;

/** A tool's whole output, a piece at a time, so that any size opens. */
export function FullOutput({ title, seq, bytes }: { title: string; seq: number; bytes: number }) {
  const [offset, setOffset] = useState(0);
  const { data, error, refetch } = useQuery({
    queryKey: ["log.output", seq, offset],
    queryFn: () => call("log.output", { seq, offset }),
    gcTime: 0,
  });
  const parts = Math.ceil(bytes / piece);
  const next = data?.next;
  return (
    <Modal className="inset-y-[6%] flex max-w-240 flex-col overflow-hidden">
      <div className="flex items-center gap-2 border-b border-line py-2 pr-2 pl-4">
        <Dialog.Title className="truncate font-semibold">{title}</Dialog.Title>
        <span className="mr-auto shrink-0 text-muted">{size(bytes)}</span>
        {data && <CopyButton label={parts > 1 ? "Copy this part" : "Copy output"} text={data.text} />}
        <Dialog.Close render={<IconButton label="Close" icon={X} />} />
      </div>
      {error ? (
        <Failed title="The output did not load" message={error.message} retry={refetch} />
      ) : data ? (
        <pre
          key={offset}
          tabIndex={0}
          className="flex-1 overflow-auto bg-sunken p-4 text-sm/[1.65] break-all whitespace-pre-wrap"
        >
          {withoutEscapes(data.text)}
        </pre>
      ) : (
        <Loading label="Reading the output…" />
      )}
      {parts > 1 && (
        <div className="flex items-center justify-center gap-1 border-t border-line p-1.5">
          <IconButton label="First part" icon={ChevronFirst} disabled={offset === 0} onClick={() => setOffset(0)} />
          <IconButton
            label="Previous part"
            icon={ChevronLeft}
            disabled={offset === 0}
            onClick={() => setOffset(Math.max(0, offset - piece))}
          />
          <span className="px-2 text-muted tabular-nums">
            Part {Math.round(offset / piece) + 1} of {parts}
          </span>
          <IconButton label="Next part" icon={ChevronRight} disabled={!next} onClick={() => next && setOffset(next)} />
          <IconButton
            label="Last part"
            icon={ChevronLast}
            disabled={!next}
            onClick={() => setOffset((parts - 1) * piece)}
          />
        </div>
      )}
    </Modal>
  );
}
