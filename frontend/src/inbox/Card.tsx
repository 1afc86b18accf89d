import { useState, type MouseEvent, type ReactNode } from "react";
import { StateMark } from "../thread/StateMark";
import { Button } from "../ui/Button";

interface Props {
  label: string;
  title: string;
  summary?: string;
  children: ReactNode;
}

/** The frame of whatever an agent waits on. */
export function Card({ label, title, summary, children }: Props) {
  return (
    <div
      role="group"
      aria-label={label}
      className="rounded-xl border border-accent/60 bg-raised p-3.5 ring-3 ring-accent/12"
    >
      <p className="flex flex-wrap items-center gap-x-2">
        <StateMark state="needs-you" />
        <span className="max-w-[calc(100%-24px)] shrink-0 font-semibold">{title}</span>
        {summary && <span className="min-w-0 wrap-anywhere text-muted">{summary}</span>}
      </p>
      {children}
    </div>
  );
}

/** The next card takes this one's place, where the second half of a double click would answer it unread. */
export const onFirstClick = (act: () => void) => (click: MouseEvent) => click.detail < 2 && act();

interface ReasonProps {
  label: string;
  placeholder: string;
  /** The button that sends it, which may depend on what is written. */
  confirm(reason: string): ReactNode;
  submit(reason: string): void;
  back(): void;
}

export function ReasonForm({ label, placeholder, confirm, submit, back }: ReasonProps) {
  const [text, setText] = useState("");
  return (
    <form
      className="flex items-center justify-end gap-2 narrow:flex-wrap"
      onKeyDown={(event) => event.key === "Escape" && back()}
      onSubmit={(event) => {
        event.preventDefault();
        submit(text.trim());
      }}
    >
      <input
        autoFocus
        aria-label={label}
        placeholder={placeholder}
        maxLength={10_000}
        value={text}
        onChange={(event) => setText(event.target.value)}
        className="field h-7 narrow:h-8"
      />
      <Button look="quiet" onClick={back}>
        Back
      </Button>
      {confirm(text.trim())}
    </form>
  );
}
