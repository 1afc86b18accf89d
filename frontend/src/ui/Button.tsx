import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

const looks = {
  plain: "bg-raised shadow-control hover:bg-sunken",
  primary: "bg-accent text-on-accent shadow-accent hover:brightness-105",
  quiet: "text-muted hover:bg-hover hover:text-ink",
  danger: "bg-danger text-canvas hover:brightness-110",
};

const base = "inline-flex shrink-0 items-center justify-center rounded-md transition-colors disabled:opacity-45";

export function Button({
  look = "plain",
  className = "",
  ...props
}: ComponentProps<"button"> & { look?: keyof typeof looks }) {
  return (
    <button
      type="button"
      className={`${base} h-7 gap-1.5 px-2.5 font-medium whitespace-nowrap narrow:h-8 ${looks[look]} ${className}`}
      {...props}
    />
  );
}

interface IconProps extends ComponentProps<"button"> {
  label: string;
  icon: LucideIcon;
  /** The keyboard shortcut, for the tooltip. */
  keys?: string;
}

export function IconButton({ label, icon: Icon, keys, className = "", ...props }: IconProps) {
  return (
    <button
      type="button"
      aria-label={label}
      title={keys ? `${label} (${keys})` : label}
      className={`${base} size-7 aria-pressed:bg-selected aria-pressed:text-ink ${looks.quiet} ${className}`}
      {...props}
    >
      <Icon />
    </button>
  );
}
