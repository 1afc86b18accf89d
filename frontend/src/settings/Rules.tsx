import { Folder, Globe, MessageSquare, Pencil, Plus, Shield, Trash2 } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import { useCall } from "../api/queries";
import type { Rule } from "../api/types";
import { useStore, useThread } from "../state/store";
import { titleOf } from "../thread/state";
import { revealed } from "../transcript/text";
import { Button, IconButton } from "../ui/Button";
import { Empty, Failed, Loading } from "../ui/Empty";
import { showModal } from "../ui/Modal";
import { Section } from "../ui/Section";
import { Tag } from "../ui/Tag";
import { offerUndo, report } from "../ui/toast";
import { RuleForm } from "./RuleForm";
import { effects, tools } from "./words";

/** More rules than this get a field to filter them. */
const few = 10;

export function Rules() {
  const { data: rules, error, refetch } = useCall("rule.list", {});
  const [filter, setFilter] = useState("");
  async function remove({ id, ...rule }: Rule) {
    await call("rule.remove", { id });
    offerUndo("Removed the rule", () => call("rule.add", rule).then(() => refetch()));
    await refetch();
  }
  if (error) return <Failed title="The rules did not load" message={error.message} retry={refetch} />;
  if (!rules) return <Loading label="Loading rules…" />;
  const add = (
    <Button onClick={() => showModal(<RuleForm />)}>
      <Plus className="size-3.5" />
      Add a rule…
    </Button>
  );
  if (rules.length === 0) {
    return (
      <Empty icon={Shield} title="No rules yet" action={add}>
        A rule allows, denies or asks about a tool call, whichever harness makes it. Always on an approval adds one.
      </Empty>
    );
  }
  const shown = Object.keys(effects)
    .flatMap((effect) => rules.filter((rule) => rule.effect === effect))
    .filter(({ pattern }) => pattern.toLowerCase().includes(filter.toLowerCase()));
  return (
    <Section title="Permission rules" action={add}>
      <p className="px-4 py-2.5 text-sm text-muted">
        Deny comes first, then Ask, the workspace boundary, Allow, and last the thread's mode.
      </p>
      {(rules.length > few || filter) && (
        <div className="p-2">
          <input
            aria-label="Filter rules"
            placeholder="Filter by pattern"
            value={filter}
            onChange={({ target }) => setFilter(target.value)}
            className="field"
          />
        </div>
      )}
      {shown.map((rule) => (
        <RuleLine key={rule.id} rule={rule} remove={() => remove(rule).catch(report)} />
      ))}
      {shown.length === 0 && <p className="px-4 py-3 text-muted">No rule has that in its pattern.</p>}
    </Section>
  );
}

function RuleLine({ rule, remove }: { rule: Rule; remove: () => void }) {
  const project = useStore((store) => store.overview.projects.find(({ id }) => id === rule.project));
  const thread = useThread(rule.thread);
  const { label, tone } = effects[rule.effect];
  const [Place, place] = thread
    ? [MessageSquare, titleOf(thread)]
    : project
      ? [Folder, project.name]
      : [Globe, "Everywhere"];
  return (
    <div
      role="group"
      aria-label={`${label} ${rule.pattern}`}
      className="flex min-h-11 items-center gap-x-2.5 py-2 pr-2 pl-4 narrow:flex-wrap"
    >
      <span className={`w-9 shrink-0 font-medium ${tone}`}>{label}</span>
      <span className="flex w-18 shrink-0">
        <Tag>{tools[rule.tool].label}</Tag>
      </span>
      <span className="flex min-w-0 flex-1 items-center gap-2 narrow:order-last narrow:basis-full">
        <code className="min-w-0 text-sm wrap-anywhere">{revealed(rule.pattern)}</code>
        {rule.exact && <Tag title="Only this text matches.">Exact</Tag>}
      </span>
      <span title={place} className="ml-auto flex max-w-1/4 items-center gap-1.5 text-sm text-muted narrow:max-w-1/3">
        <Place className="size-3.5" />
        <span className="truncate">{place}</span>
      </span>
      <span className="flex">
        <IconButton label="Edit rule" icon={Pencil} onClick={() => showModal(<RuleForm rule={rule} />)} />
        <IconButton label="Remove rule" icon={Trash2} onClick={remove} />
      </span>
    </div>
  );
}
