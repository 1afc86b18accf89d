import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";

interface Props {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  /** The next step. */
  action?: ReactNode;
}

/** Fills a pane that has nothing to show. */
export function Empty({ icon: Icon, title, children, action }: Props) {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center px-6 py-10 text-center">
      <span className="mb-4 grid size-11 place-items-center rounded-xl bg-raised text-muted shadow-control">
        <Icon className="size-5" />
      </span>
      <h2 className="text-lg font-semibold">{title}</h2>
      <div className="mt-1.5 leading-relaxed text-balance wrap-anywhere text-muted">{children}</div>
      {action && <div className="mt-5 flex max-w-full gap-2">{action}</div>}
    </div>
  );
}

export function Failed({ title, message, retry }: { title: string; message: string; retry: () => void }) {
  return (
    <Empty icon={CircleAlert} title={title} action={<Button onClick={() => retry()}>Try again</Button>}>
      {message}
    </Empty>
  );
}

/** It fades in late, so that a quick load shows nothing. */
export function Loading({ label }: { label: string }) {
  return (
    <div role="status" className="m-auto flex animate-late items-center justify-center gap-2 p-6 text-muted">
      <Spinner />
      {label}
    </div>
  );
}

export function Spinner({ className = "" }: { className?: string }) {
  return (
    <span
      className={`inline-block size-3 shrink-0 animate-spin rounded-full border-[1.5px] border-current/25 border-t-current ${className}`}
    />
  );
}
