import { Check, Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { copyText } from "../api/desktop";
import { IconButton } from "./Button";
import { report } from "./toast";

export function CopyButton({ label, text, className }: { label: string; text: string; className?: string }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <IconButton
      label={copied ? "Copied" : label}
      icon={copied ? Check : Copy}
      className={className}
      onClick={() => copyText(text).then(() => setCopied(true), report)}
    />
  );
}

/** A shell command for the owner to run. */
export function CommandLine({ command }: { command: string }) {
  return (
    <div className="flex min-w-0 items-center gap-2 rounded-lg border border-line bg-sunken py-0.5 pr-0.5 pl-3 text-left">
      <code className="min-w-0 flex-1 py-1 text-sm wrap-anywhere text-ink">{command}</code>
      <CopyButton label="Copy command" text={command} />
    </div>
  );
}
