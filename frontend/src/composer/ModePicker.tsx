import { Hand, PencilLine, ShieldOff } from "lucide-react";
import type { HarnessKind, Mode } from "../api/types";
import { Picker, type Choice } from "../ui/Menu";
import { Tag } from "../ui/Tag";

export const modes: Choice<Mode>[] = [
  { value: "ask", label: "Ask first", icon: Hand, detail: "Reading goes ahead. The rest asks you." },
  {
    value: "edits",
    label: "Allow edits",
    icon: PencilLine,
    detail: "Edits in this folder and read-only commands go ahead. The rest asks you.",
  },
  {
    value: "full",
    label: "Full access",
    icon: ShieldOff,
    detail: "Everything goes ahead, unless one of your rules says otherwise.",
  },
];

const sights: Record<HarnessKind["sight"], (label: string) => string> = {
  all: (label) => `Osmia checks every tool call that ${label} makes.`,
  "asked-only": (label) => `Osmia checks only the calls that ${label} asks about.`,
  none: (label) => `Osmia sees none of the tool calls that ${label} makes, so no mode can hold it back.`,
};

interface Props {
  mode: Mode;
  kind: HarnessKind | undefined;
  /** Osmia may see less of a harness's own TUI than of its chat. */
  inTerminal?: boolean;
  onChange(mode: Mode): void;
}

export function ModePicker({ mode, kind, inTerminal, onChange }: Props) {
  const sight = (inTerminal ? kind?.terminalSight : undefined) ?? kind?.sight;
  const note = kind && sight && sights[sight](inTerminal ? `${kind.label}'s terminal` : kind.label);
  // A mode's name alone would promise more than the gate can keep.
  const tag = sight === "none" && <Tag>Unchecked</Tag>;
  const choices = modes.map((choice) => ({ ...choice, tag }));
  return (
    <Picker label="Permissions" terse={!inTerminal} value={mode} choices={choices} onChange={onChange} note={note} />
  );
}
