import { CircleAlert, CircleCheck, CircleDashed, CircleX, MessageSquare, type LucideIcon } from "lucide-react";
import { count } from "../ui/format";
import { tally } from "./Checks";
import type { Pull } from "./types";

interface Fact {
  icon: LucideIcon;
  tone: string;
  text: string;
}

const good = (text: string): Fact => ({ icon: CircleCheck, tone: "text-good", text });
const bad = (text: string): Fact => ({ icon: CircleX, tone: "text-danger", text });
const wary = (text: string): Fact => ({ icon: CircleAlert, tone: "text-accent-ink", text });
const waiting = (text: string): Fact => ({ icon: CircleDashed, tone: "text-muted", text });

const names = new Intl.ListFormat("en");

function mergeFact({ mergeable, draft, base: { branch } }: Pull) {
  if (mergeable === "dirty") return bad(`Conflicts with ${branch}`);
  if (draft) return waiting("A draft cannot be merged");
  if (mergeable === "blocked") return wary(`The rules of ${branch} block the merge`);
  if (mergeable === "behind") return wary(`Behind ${branch}`);
  if (mergeable === "unknown") return waiting("GitHub is looking for conflicts");
  return good(`No conflicts with ${branch}`);
}

function factsOf(pull: Pull): Fact[] {
  const by = (verdict: string) =>
    names.format(pull.verdicts.filter((one) => one.verdict === verdict).map(({ author }) => author.login));
  const [approvers, objectors, awaited] = [by("approve"), by("request-changes"), names.format(pull.reviewers ?? [])];
  const checks = tally(pull.checks);
  const unresolved = pull.threads.filter(({ resolved }) => !resolved).length;
  return [
    objectors && bad(`Changes requested by ${objectors}`),
    approvers && good(`Approved by ${approvers}`),
    awaited && waiting(`Awaiting a review from ${awaited}`),
    checks && { ...checks, text: `Checks: ${checks.text}` },
    unresolved && { icon: MessageSquare, tone: "text-muted", text: count(unresolved, "unresolved discussion") },
    mergeFact(pull),
  ].filter((fact) => !!fact);
}

/** What speaks for and against merging an open pull request. */
export function Facts({ pull }: { pull: Pull }) {
  return (
    <ul className="flex flex-col gap-1.5">
      {factsOf(pull).map(({ icon: Icon, tone, text }) => (
        <li key={text} className="flex gap-2.5 wrap-anywhere">
          <Icon className={`mt-0.5 ${tone}`} />
          {text}
        </li>
      ))}
    </ul>
  );
}
