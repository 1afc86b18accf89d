import { useMutation } from "@tanstack/react-query";
import { Button } from "../ui/Button";
import { Spinner } from "../ui/Empty";
import { perform, type Action } from "../ui/Menu";
import { stateActions } from "./actions";
import { usePull } from "./data";
import { Facts } from "./Facts";
import { lookOf } from "./Mark";

/** Where a pull request stands, and the ways on from there. */
export function Standing() {
  const shown = usePull();
  const { pull } = shown;
  const { icon: Icon, tone } = lookOf(pull);
  return (
    <section
      aria-label="Status"
      className="flex flex-wrap items-end justify-between gap-3 rounded-xl border border-line bg-sunken py-3 pr-3 pl-4"
    >
      {pull.state === "open" ? (
        <Facts pull={pull} />
      ) : (
        <p className="flex items-center gap-2.5 self-center wrap-anywhere">
          <Icon className={tone} />
          {pull.state === "merged" ? `Merged into ${pull.base.branch}` : "Closed without merging"}
        </p>
      )}
      <div className="ml-auto flex flex-wrap justify-end gap-1.5">
        {stateActions(shown)
          .map((action, at) => <ActionButton key={action.label} action={action} quiet={at > 0} />)
          .reverse()}
      </div>
    </section>
  );
}

function ActionButton({ action, quiet }: { action: Action; quiet: boolean }) {
  const doing = useMutation({ mutationFn: perform });
  return (
    <Button look={quiet ? "quiet" : "plain"} disabled={doing.isPending} onClick={() => doing.mutate(action)}>
      {doing.isPending ? <Spinner /> : !quiet && <action.icon />}
      {action.label}
    </Button>
  );
}
