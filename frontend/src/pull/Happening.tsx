import {
  AtSign,
  Eye,
  GitBranch,
  GitCommitHorizontal,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
  Pencil,
  Tag,
  Upload,
  User,
  type LucideIcon,
} from "lucide-react";
import { usePull } from "./data";
import { When } from "./parts";
import { short, type PullEvent } from "./types";

const kinds: Partial<Record<PullEvent["kind"], [LucideIcon, string]>> = {
  commit: [GitCommitHorizontal, "committed"],
  "force-push": [Upload, "force-pushed the branch"],
  merged: [GitMerge, "merged this"],
  closed: [GitPullRequestClosed, "closed this"],
  reopened: [GitPullRequest, "reopened this"],
  ready: [Eye, "marked this ready for review"],
  draft: [GitPullRequestDraft, "made this a draft"],
  renamed: [Pencil, "changed the title to"],
  labeled: [Tag, "added the label"],
  unlabeled: [Tag, "removed the label"],
  "review-requested": [Eye, "asked for a review from"],
  assigned: [User, "assigned"],
  "branch-deleted": [GitBranch, "deleted the branch"],
  mentioned: [AtSign, "mentioned this in"],
};

/** An event of the timeline that takes one line. */
export function Happening({ event: { kind, actor, text, commit, time } }: { event: PullEvent }) {
  const { go } = usePull();
  const [Icon, did] = kinds[kind] ?? [];
  if (!Icon) return null;
  return (
    <div className="-my-0.5 flex gap-2.5 pr-3.5 pl-4 text-sm text-muted">
      <Icon className="mt-0.5" />
      <p className="min-w-0 flex-1 wrap-anywhere">
        <span className="font-medium text-ink">{actor.login}</span> {did}{" "}
        {kind === "commit" && commit ? (
          <button type="button" className="text-left text-ink hover:underline" onClick={() => go("files", { commit })}>
            {text} <code className="text-xs text-muted">{short(commit)}</code>
          </button>
        ) : (
          <span className="text-ink">{text}</span>
        )}
      </p>
      <When time={time} />
    </div>
  );
}
