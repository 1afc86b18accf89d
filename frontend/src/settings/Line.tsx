import type { ReactNode } from "react";

export function Line({ label, detail, children }: { label: string; detail?: string; children: ReactNode }) {
  return (
    <div className="flex min-h-11 items-center justify-between gap-6 px-4 py-2 narrow:gap-3">
      <div className={detail ? "min-w-0 flex-1" : "shrink-0"}>
        {label}
        {detail && <p className="text-sm text-muted">{detail}</p>}
      </div>
      <div className={`flex min-w-0 text-right wrap-anywhere text-muted ${detail ? "max-w-1/2" : ""}`}>{children}</div>
    </div>
  );
}
