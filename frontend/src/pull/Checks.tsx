import { CircleCheck, CircleDashed, CircleMinus, CircleX, ListChecks, SquareArrowOutUpRight } from "lucide-react";
import { openOutside } from "../api/desktop";
import { safeLink } from "../markdown/links";
import { IconButton } from "../ui/Button";
import { Empty } from "../ui/Empty";
import { capital, duration } from "../ui/format";
import { usePull } from "./data";
import { Scroll } from "./parts";
import { short, type Check } from "./types";

/** The worst first. */
export const checkLooks = {
  failed: { icon: CircleX, tone: "text-danger", word: "failed" },
  pending: { icon: CircleDashed, tone: "text-accent-ink", word: "running" },
  passed: { icon: CircleCheck, tone: "text-good", word: "passed" },
  skipped: { icon: CircleMinus, tone: "text-muted", word: "skipped" },
};

/** How some checks went, as the look of the worst and a count of each kind. */
export function tally(checks: Check[]) {
  const kinds = Object.entries(checkLooks)
    .map(([state, look]) => ({ look, count: checks.filter((check) => check.state === state).length }))
    .filter(({ count }) => count > 0);
  return kinds[0] && { ...kinds[0].look, text: kinds.map(({ look, count }) => `${count} ${look.word}`).join(", ") };
}

export function Checks() {
  const { url, checks, head } = usePull().pull;
  if (checks.length === 0) {
    return (
      <Empty icon={ListChecks} title="No checks">
        Nothing has reported on commit {short(head.commit)}.
      </Empty>
    );
  }
  return (
    <Scroll name={`${url}.checks`} label="Checks">
      <p className="pl-1 text-muted">
        {tally(checks)?.text} on <code className="text-sm">{short(head.commit)}</code>
      </p>
      <ul className="card divide-y divide-line">
        {checks.map((check) => (
          <Row key={check.id} check={check} />
        ))}
      </ul>
    </Scroll>
  );
}

function Row({ check: { name, state, summary, url, started, ended } }: { check: Check }) {
  const { icon: Icon, tone, word } = checkLooks[state];
  const link = safeLink(url);
  return (
    <li className="flex min-h-11 items-center gap-3 py-2 pr-2 pl-3.5">
      <Icon className={tone} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="font-medium">{name}</p>
        {summary && <p className="line-clamp-4 text-sm whitespace-pre-line text-muted">{summary}</p>}
      </div>
      <span className="shrink-0 text-sm text-muted last:mr-10">
        {capital(word)}
        {started && ended && state !== "skipped" && ` in ${duration(Date.parse(ended) - Date.parse(started))}`}
      </span>
      {link && (
        <IconButton
          label={`Open the details of ${name}`}
          icon={SquareArrowOutUpRight}
          onClick={() => openOutside(link)}
        />
      )}
    </li>
  );
}
