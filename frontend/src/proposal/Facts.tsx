import { Fragment } from "react";
import type { components } from "../api/schema";

type Fact = components["schemas"]["Fact"];

/** Each fact shows whole, since the owner confirms exactly this. */
export function Facts({ facts }: { facts: Fact[] }) {
  return (
    <dl className="mt-2.5 grid grid-cols-[auto_1fr] gap-x-4 gap-y-1.5 rounded-lg border border-line bg-canvas px-3.5 py-2.5 narrow:grid-cols-1 narrow:gap-y-0.5">
      {facts.map(({ label, value, was }) => (
        <Fragment key={label}>
          <dt className="text-muted narrow:not-first:mt-1.5">{label}</dt>
          <dd className="min-w-0 wrap-anywhere whitespace-pre-wrap">
            {was && (
              <del className="block text-muted">
                <span className="sr-only">Was: </span>
                {was}
              </del>
            )}
            <span className={was ? "font-medium" : undefined}>{value}</span>
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
