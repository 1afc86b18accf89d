import { GitCommitHorizontal } from "lucide-react";
import { CopyButton } from "../ui/Copy";
import { Empty } from "../ui/Empty";
import { usePull } from "./data";
import { Scroll, When } from "./parts";
import { short } from "./types";

export function Commits() {
  const { pull, go } = usePull();
  const { history, commits } = pull;
  if (history.length === 0) return <Empty icon={GitCommitHorizontal} title="No commits" />;
  return (
    <Scroll name={`${pull.url}.commits`} label="Commits">
      <ol className="card divide-y divide-line overflow-hidden">
        {history.map(({ id, subject, author, time }) => (
          <li key={id} className="flex items-center gap-1 pr-2 hover:bg-hover">
            <button
              type="button"
              onClick={() => go("files", { commit: id })}
              className="flex min-w-0 flex-1 items-center gap-3 py-2 pl-3.5 text-left -outline-offset-2"
            >
              <GitCommitHorizontal className="text-muted" />
              <span className="min-w-0 flex-1">
                <span className="block font-medium wrap-anywhere">{subject}</span>
                <span className="text-sm text-muted">
                  {author} · <When time={time} />
                </span>
              </span>
              <code className="text-sm text-muted">{short(id)}</code>
            </button>
            <CopyButton label={`Copy the hash of ${short(id)}`} text={id} />
          </li>
        ))}
      </ol>
      {commits > history.length && (
        <p className="text-center text-sm text-muted">
          GitHub lists {history.length} of its {commits} commits. Files has the changes of them all.
        </p>
      )}
    </Scroll>
  );
}
