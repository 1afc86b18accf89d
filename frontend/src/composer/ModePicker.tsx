import { Hand, PencilLine, ShieldOff } from "lucide-react";
import type { Harness, Mode } from "../api/types";
import { Picker, type Choice } from "../ui/Menu";

const modes: Choice<Mode>[] = [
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

const sights: Record<Harness["sight"], (label: string) => string> = {
  all: (label) => `Osmia checks every tool call that ${label} makes.`,
  "asked-only": (label) => `Osmia checks only the calls that ${label} asks about.`,
  none: (label) => `Osmia sees none of the tool calls that ${label} makes, so no mode can hold it back.`,
};

export function ModePicker({ mode, harness, onChange }: { mode: Mode; harness?: Harness; onChange(mode: Mode): void }) {
  const note = harness && sights[harness.sight](harness.label);
  return <Picker label="Permissions" value={mode} choices={modes} onChange={onChange} note={note} />;
}
