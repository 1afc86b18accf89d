import type { ChangedFile, LineCount } from "../types";

const statuses: Record<ChangedFile["status"], [letter: string, colour: string]> = {
  added: ["A", "text-good"],
  modified: ["M", "text-accent-ink"],
  deleted: ["D", "text-danger"],
  renamed: ["R", "text-code-name"],
  conflicted: ["!", "rounded-sm bg-danger text-canvas"],
};

export function Status({ status }: { status: ChangedFile["status"] }) {
  const [letter, colour] = statuses[status];
  return (
    <span role="img" title={status} className={`w-3.5 shrink-0 text-center font-mono text-xs font-semibold ${colour}`}>
      {letter}
    </span>
  );
}

export const thousands = new Intl.NumberFormat("en").format;

export function Counts({ count }: { count: Pick<LineCount, "added" | "removed"> | null | undefined }) {
  if (!count) return null;
  return (
    <span className="flex shrink-0 gap-1.5 text-xs tabular-nums">
      {count.added > 0 && <span className="text-good">+{thousands(count.added)}</span>}
      {count.removed > 0 && <span className="text-danger">−{thousands(count.removed)}</span>}
    </span>
  );
}
