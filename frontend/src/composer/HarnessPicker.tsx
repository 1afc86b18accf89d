import { Bot } from "lucide-react";
import { useKinds } from "../api/queries";
import type { Harness, HarnessKind } from "../api/types";
import { Scripted } from "../harness/Scripted";
import { Picker, type Action } from "../ui/Menu";

interface Props {
  harness: string;
  onChange(harness: string): void;
  /** What the harness check found, where it has been run. */
  checked?: Harness[];
  /** Leaves out those that it refuses. */
  fits?(kind: HarnessKind): boolean;
  actions?: Action[];
  terse?: boolean;
}

export function HarnessPicker({ harness, checked, fits = () => true, ...picker }: Props) {
  const kinds = useKinds();
  if (!kinds) return null;
  // Outside a demo profile the daemon accepts the scripted harness without listing it.
  const unlisted = { name: harness, label: harness, scripted: harness === "demo" };
  const offered = kinds.filter((kind) => (kind.enabled && fits(kind)) || kind.name === harness);
  const choices = [...offered, ...(offered.some(({ name }) => name === harness) ? [] : [unlisted])].map((kind) => {
    const found = checked?.find(({ name }) => name === kind.name);
    return {
      value: kind.name,
      label: kind.label,
      icon: Bot,
      detail: found?.problem ?? found?.version,
      tag: kind.scripted && <Scripted />,
    };
  });
  return <Picker label="Harness" value={harness} choices={choices} {...picker} />;
}
