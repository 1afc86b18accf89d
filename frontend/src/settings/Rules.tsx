import { Trash2 } from "lucide-react";
import { call } from "../api/client";
import { useCall } from "../api/queries";
import type { Rule } from "../api/types";
import { useStore, useThread } from "../state/store";
import { titleOf } from "../thread/state";
import { IconButton } from "../ui/Button";
import { Failed, Loading } from "../ui/Empty";
import { Section } from "../ui/Section";
import { Tag } from "../ui/Tag";
import { offerUndo, report } from "../ui/toast";

export function Rules() {
  const { data: rules, error, refetch } = useCall("rule.list", {});
  async function remove({ id, ...rule }: Rule) {
    await call("rule.remove", { id });
    offerUndo("Removed the rule", () => call("rule.add", rule).then(() => refetch()));
    await refetch();
  }
  return (
    <Section title="Permission rules">
      {error ? (
        <Failed title="The rules did not load" message={error.message} retry={refetch} />
      ) : !rules ? (
        <Loading label="Loading rules…" />
      ) : rules.length === 0 ? (
        <p className="px-4 py-3.5 text-muted">No rules yet. Choose Always on an approval, and its rule shows here.</p>
      ) : (
        rules.map((rule) => <RuleLine key={rule.id} rule={rule} remove={() => remove(rule).catch(report)} />)
      )}
    </Section>
  );
}

const effects: Record<Rule["effect"], { label: string; tone: string }> = {
  allow: { label: "Allow", tone: "text-good" },
  ask: { label: "Ask", tone: "text-accent-ink" },
  deny: { label: "Deny", tone: "text-danger" },
};

function RuleLine({ rule, remove }: { rule: Rule; remove: () => void }) {
  const project = useStore((store) => store.overview.projects.find(({ id }) => id === rule.project));
  const thread = useThread(rule.thread);
  const { label, tone } = effects[rule.effect];
  return (
    <div className="flex min-h-11 items-center gap-2.5 py-2 pr-2 pl-4">
      <span className={`w-9 shrink-0 font-medium ${tone}`}>{label}</span>
      <Tag>{rule.tool}</Tag>
      <code className="min-w-0 flex-1 text-sm wrap-anywhere">{rule.pattern}</code>
      <span className="max-w-1/4 truncate text-muted">
        {thread ? titleOf(thread) : (project?.name ?? "Everywhere")}
      </span>
      <IconButton label="Remove rule" icon={Trash2} onClick={remove} />
    </div>
  );
}
