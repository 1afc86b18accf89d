import { CircleHelp, GitCompareArrows } from "lucide-react";
import { useState } from "react";
import { Notice, shelf } from "../composer/Shelf";
import { threadHref } from "../state/route";
import { useThread } from "../state/store";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { otherSide, useForecast, type Clash } from "./forecast";

/** A shelf that says what a thread's work would conflict with, and in which files. */
export function ForecastNotice({ thread }: { thread: string }) {
  const [open, setOpen] = useState(false);
  const { clashes = [], unchecked } = useForecast(thread) ?? {};
  const [first] = clashes;
  // A missing worktree has a notice of its own.
  if (useThread(thread)?.worktree?.state === "missing") return null;
  if (!first) return unchecked && <Notice icon={CircleHelp}>No conflict forecast: {unchecked}.</Notice>;
  const toggle = (
    <Button look="quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
      {open ? "Hide files" : "Show files"}
    </Button>
  );
  const where = first.count === 1 ? first.files[0] : count(first.count, "file");
  return (
    <>
      <Notice icon={GitCompareArrows} actions={toggle}>
        Would conflict with {otherSide(first)} in {where}
        {clashes.length > 1 && `, and with ${count(clashes.length - 1, "other")}`}.
      </Notice>
      {open && (
        <section
          aria-label="Files that would conflict"
          tabIndex={0}
          className={`${shelf} max-h-48 space-y-2 overflow-y-auto border-t-0 pr-3 pb-2.5 pl-8.5 text-sm`}
        >
          {clashes.map((clash) => (
            <Files key={clash.with ?? ""} clash={clash} />
          ))}
        </section>
      )}
    </>
  );
}

function Files({ clash }: { clash: Clash }) {
  const more = clash.count - clash.files.length;
  return (
    <div className="wrap-anywhere">
      {clash.with ? (
        <a href={threadHref(clash.with)} className="font-medium text-accent-ink underline underline-offset-2">
          {clash.withTitle}
        </a>
      ) : (
        <span className="font-medium">Its base, {clash.base}</span>
      )}
      <ul className="mt-0.5 text-muted">
        {clash.files.map((path) => (
          <li key={path} className="font-mono text-xs/5">
            {path}
          </li>
        ))}
        {more > 0 && <li>and {more} more</li>}
      </ul>
    </div>
  );
}
