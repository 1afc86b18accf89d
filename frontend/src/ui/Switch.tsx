export function Switch({ label, on, onChange }: { label: string; on: boolean; onChange(on: boolean): void }) {
  return (
    <button
      type="button"
      role="switch"
      aria-label={label}
      aria-checked={on}
      onClick={() => onChange(!on)}
      className="group flex h-4.5 w-8 shrink-0 rounded-full bg-faint/60 p-0.5 outline-offset-2 transition-colors aria-checked:bg-accent"
    >
      <span className="size-3.5 rounded-full bg-[#fff] shadow-control transition-transform group-aria-checked:translate-x-3.5" />
    </button>
  );
}
