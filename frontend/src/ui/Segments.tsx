import { useId, type ReactNode } from "react";

interface Props<Value> {
  label: string;
  value: Value;
  choices: { value: Value; label: ReactNode }[];
  onChange(value: Value): void;
}

/** A few choices side by side. They are radio buttons, so the arrow keys move among them. */
export function Segments<Value extends string>({ label, value, choices, onChange }: Props<Value>) {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className="flex w-fit max-w-full flex-wrap rounded-lg bg-hover p-0.5">
      {choices.map((choice) => (
        <label
          key={choice.value}
          className="relative flex h-6.5 items-center gap-1.5 rounded-md px-2.5 whitespace-nowrap text-muted outline-accent-ink select-none has-checked:bg-raised has-checked:text-ink has-checked:shadow-control has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name={name}
            checked={choice.value === value}
            onChange={() => onChange(choice.value)}
            className="absolute inset-0 size-full opacity-0"
          />
          {choice.label}
        </label>
      ))}
    </div>
  );
}
