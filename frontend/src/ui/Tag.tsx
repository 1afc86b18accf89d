import type { ReactNode } from "react";

export function Tag({ children, title }: { children: ReactNode; title?: string }) {
  return (
    <span title={title} className="shrink-0 rounded-sm bg-hover px-1.5 py-px text-xs font-medium text-muted">
      {children}
    </span>
  );
}
