import { GitMerge, GitPullRequest, GitPullRequestClosed, GitPullRequestDraft } from "lucide-react";
import type { LinkedPull } from "./types";

const states = {
  open: { word: "Open", icon: GitPullRequest, tone: "text-good" },
  draft: { word: "Draft", icon: GitPullRequestDraft, tone: "text-muted" },
  merged: { word: "Merged", icon: GitMerge, tone: "text-code-keyword" },
  closed: { word: "Closed", icon: GitPullRequestClosed, tone: "text-danger" },
};

export const lookOf = ({ state, draft }: Pick<LinkedPull, "state" | "draft">) =>
  states[state === "open" && draft ? "draft" : state];

const troublesOf = ({ state, checks, verdict, conflicts }: LinkedPull) =>
  state === "open"
    ? [
        checks === "failed" && "checks failed",
        verdict === "request-changes" && "changes requested",
        conflicts && "conflicts",
      ].filter(Boolean)
    : [];

export function standingOf(pull: LinkedPull) {
  const open = pull.state === "open";
  return [
    lookOf(pull).word,
    ...troublesOf(pull),
    open && pull.checks === "pending" && "checks running",
    open && pull.verdict === "approve" && "approved",
    pull.problem && "may be out of date",
  ]
    .filter(Boolean)
    .join(", ");
}

/** Of a thread's pull requests, the one that most wants a look. */
export const foremost = (pulls: LinkedPull[] = []) =>
  pulls.find((pull) => troublesOf(pull).length > 0) ?? pulls.findLast(({ state }) => state === "open") ?? pulls.at(-1);

/** Beside a thread's title. */
export function PullMark({ pulls = [] }: { pulls?: LinkedPull[] }) {
  const pull = foremost(pulls);
  if (!pull) return null;
  const { icon: Icon, tone } = lookOf(pull);
  const troubled = troublesOf(pull).length > 0;
  const label = pulls.map((one) => `Pull request #${one.id.number}: ${standingOf(one)}`).join("\n");
  return (
    <span
      role="img"
      aria-label={label}
      title={label}
      className={`flex shrink-0 items-center text-xs font-semibold ${troubled ? "text-danger" : tone}`}
    >
      <Icon className="size-3.5" />
      {troubled ? "!" : pulls.length > 1 && pulls.length}
    </span>
  );
}
