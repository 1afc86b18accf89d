import type { ReactNode } from "react";

export function Section({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <div className="mb-1.5 flex min-h-7 items-center justify-between pl-1">
        <h2 className="font-semibold">{title}</h2>
        {action}
      </div>
      <div className="card divide-y divide-line">{children}</div>
    </section>
  );
}
