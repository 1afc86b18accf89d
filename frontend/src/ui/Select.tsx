import { ChevronDown } from "lucide-react";
import type { ComponentProps } from "react";

/** The system's own menu of options, which also suits a phone and a long list. */
export function Select({ className = "", ...props }: ComponentProps<"select">) {
  return (
    <span className={`relative inline-flex max-w-full items-center text-ink ${className}`}>
      <select
        className="h-7 w-full appearance-none truncate rounded-md bg-raised pr-7 pl-2.5 shadow-control disabled:opacity-45 narrow:h-8"
        {...props}
      />
      <ChevronDown className="pointer-events-none absolute right-2 size-3 text-muted" />
    </span>
  );
}
