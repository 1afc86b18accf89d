import { useState, type ReactNode } from "react";
import type { Output } from "../api/client";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import type { SavedSession } from "./sessions";

function Bar({ children }: { children: ReactNode }) {
  return (
    <div className="shrink-0 border-t border-line">
      <div className="column flex min-h-14 items-center gap-3 py-2">{children}</div>
    </div>
  );
}

export function StartBar({ chosen, busy, start }: { chosen: SavedSession[]; busy: boolean; start: () => void }) {
  const folders = new Set(chosen.filter(({ gone }) => !gone).map(({ dir }) => dir)).size;
  return (
    <Bar>
      <p className="min-w-0 flex-1 text-sm text-muted">
        The originals are only read.
        {folders > 0 && ` ${folders === 1 ? "The folder becomes a project" : `${folders} folders become projects`}.`}
      </p>
      <Button look="primary" disabled={chosen.length === 0 || busy} onClick={start}>
        {chosen.length > 0 ? `Import ${count(chosen.length, "session")}` : "Import"}
      </Button>
    </Bar>
  );
}

interface Running {
  pending: number;
  progress?: Output<"import.progress">;
  cancel: () => void;
}

export function ProgressBar({ pending, progress, cancel }: Running) {
  const [total, setTotal] = useState(pending);
  if (pending > total) setTotal(pending);
  const percent = Math.min(100, Math.round((100 * (total - pending + (progress?.done ?? 0))) / total));
  return (
    <Bar>
      <div className="min-w-0 flex-1">
        <p className="truncate text-sm text-muted">
          Importing {total - pending + 1} of {total}
          {progress?.title && ` · ${progress.title}`}
        </p>
        <div
          role="progressbar"
          aria-label="Import"
          aria-valuenow={percent}
          className="mt-1.5 h-1 overflow-hidden rounded-full bg-selected"
        >
          <div className="h-full bg-accent transition-[width]" style={{ width: `${percent}%` }} />
        </div>
      </div>
      <Button onClick={cancel}>Cancel</Button>
    </Bar>
  );
}
