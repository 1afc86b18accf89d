import { Gauge, ListChecks, RotateCw, Zap, type LucideIcon } from "lucide-react";
import type { HarnessKind } from "../api/types";
import { Button } from "../ui/Button";
import { capital } from "../ui/format";
import { Picker, type Choice } from "../ui/Menu";
import { Tag } from "../ui/Tag";
import type { Offer, Options } from "./offer";

interface Props {
  kind: HarnessKind | undefined;
  options: Options;
  onChange(change: Options): void;
}

export function PlanToggle({ kind, options, onChange }: Props) {
  if (!kind?.can.plan) return null;
  const hint = "The agent proposes a plan before it changes anything";
  return <Toggle label="Plan" hint={hint} icon={ListChecks} on={options.plan} set={(plan) => onChange({ plan })} />;
}

/** The model, and whichever of effort and fast mode it has. */
export function ModelPickers({ kind, offer, options, onChange }: Props & { offer: Offer }) {
  const { model, error, refetch } = offer;
  if (!kind?.can.models) return null;
  const efforts = [...new Set([...(model?.efforts ?? []), options.effort ?? ""])].filter(Boolean);
  return (
    <>
      {/* In a narrow row its name gives way before the row wraps. */}
      <span className="flex min-w-0 @max-lg:max-w-fit @max-lg:flex-[1_0_3.5rem]">
        <Picker
          label="Model"
          value={model?.id ?? options.model ?? ""}
          choices={modelChoices(offer, options.model)}
          onChange={(model) => onChange({ model })}
          actions={error ? [{ label: "List the models again", icon: RotateCw, run: refetch }] : undefined}
          note={
            error?.message ?? (offer.models.length === 0 ? `${kind.label} has not listed its models yet.` : undefined)
          }
        />
      </span>
      {efforts.length > 0 && (
        <Picker
          label="Effort"
          icon={Gauge}
          terse
          value={options.effort ?? ""}
          choices={["", ...efforts].map((value) => ({ value, label: capital(value || "default") }))}
          onChange={(effort) => onChange({ effort })}
          note="More effort thinks for longer and uses more tokens."
        />
      )}
      {kind.can.fast && (model?.fast || options.fast) && (
        <Toggle
          label="Fast"
          hint="Quicker replies, at a higher price"
          icon={Zap}
          on={options.fast}
          set={(fast) => onChange({ fast })}
        />
      )}
    </>
  );
}

/** A harness takes more models than it lists, so the chosen one may have to be added. */
function modelChoices({ models, model }: Offer, chosen = ""): Choice<string>[] {
  return [
    ...(models.some((listed) => listed.default) ? [] : [{ value: "", label: "Default model" }]),
    ...(chosen && !model ? [{ value: chosen, label: chosen }] : []),
    ...models.map((listed) => ({
      value: listed.id,
      label: listed.label,
      detail: listed.description,
      aside: listed.default && !/default/i.test(listed.label) && <Tag>Default</Tag>,
    })),
  ];
}

interface ToggleProps {
  label: string;
  hint: string;
  icon: LucideIcon;
  on: boolean | undefined;
  set(on: boolean): void;
}

function Toggle({ label, hint, icon: Icon, on = false, set }: ToggleProps) {
  return (
    <Button
      look="quiet"
      title={hint}
      aria-pressed={on}
      onClick={() => set(!on)}
      className="relative px-2! aria-pressed:bg-accent-wash aria-pressed:text-accent-ink aria-pressed:inset-ring aria-pressed:inset-ring-accent/40"
    >
      <Icon />
      <span className="@max-2xl:sr-only">{label}</span>
    </Button>
  );
}
