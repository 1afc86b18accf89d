import { useCall } from "../api/queries";
import { Button } from "../ui/Button";
import { Failed, Loading } from "../ui/Empty";
import { Tag } from "../ui/Tag";
import { report } from "../ui/toast";
import type { Account, Budget } from "./limits";
import { Meters } from "./Meters";
import { editLimits } from "./open";
import { scopes } from "./scopes";
import { useFresh } from "./useFresh";

/** One account's budget, as a line of a card. */
export function BudgetLine({ account }: { account: Account }) {
  const { data: budget, error, refetch } = useCall("budget.get", account);
  useFresh("budget.get");
  if (budget) return <BudgetRow budget={budget} />;
  if (error) return <Failed title="The limits did not load" message={error.message} retry={refetch} />;
  return <Loading label="Reading the limits…" />;
}

/** With href, it is named for its thread or schedule, and leads there. */
export function BudgetRow({ budget, href }: { budget: Budget; href?: string }) {
  const { scope, id, name, waiting } = budget;
  const { title, covers } = scopes[scope];
  return (
    <div role="group" aria-label={href ? name : title} className="px-4 py-3">
      <div className="mb-2.5 flex items-center gap-3">
        <div className="min-w-0 flex-1">
          {href ? (
            <a href={href} className="block w-fit max-w-full truncate hover:underline">
              {name}
            </a>
          ) : (
            <>
              {title}
              <p className="text-sm text-muted">{covers}</p>
            </>
          )}
        </div>
        {waiting > 0 && <Tag>{waiting} waiting</Tag>}
        <Button onClick={() => editLimits({ scope, id }).catch(report)}>Edit…</Button>
      </div>
      <Meters budget={budget} />
    </div>
  );
}
