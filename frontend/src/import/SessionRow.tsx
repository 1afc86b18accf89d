import { Check } from "lucide-react";
import { threadHref } from "../state/route";
import { Spinner } from "../ui/Empty";
import { baseName, clock, sentence, size } from "../ui/format";
import { Tag } from "../ui/Tag";
import { isOpenToImport, type SavedSession } from "./sessions";

interface Props {
  session: SavedSession;
  harness: string;
  chosen: boolean;
  toggle: (extend: boolean) => void;
}

export function SessionRow({ session, harness, chosen, toggle }: Props) {
  const { title, dir, state, thread } = session;
  const facts = [harness, baseName(dir), clock(session.updated), session.bytes && size(session.bytes)];
  return (
    <li className="flex items-center gap-2 pr-4 last:rounded-b-xl has-checked:bg-accent-wash">
      <label className="flex min-w-0 flex-1 items-center gap-3 py-2.5 pl-4 select-none">
        {isOpenToImport(session) ? (
          <input
            type="checkbox"
            aria-label={title}
            checked={chosen}
            onChange={({ nativeEvent }) => toggle(nativeEvent instanceof MouseEvent && nativeEvent.shiftKey)}
            className="checkbox"
          />
        ) : state === "pending" ? (
          <Spinner className="mx-px text-muted" />
        ) : (
          <Check className="size-3.5 text-good" />
        )}
        <span className="min-w-0">
          <span className="block truncate font-medium" title={title}>
            {title}
          </span>
          <span className="block truncate text-sm text-muted" title={dir}>
            {facts.filter(Boolean).join(" · ")}
          </span>
          {state === "failed" && (
            <span className="block text-sm wrap-anywhere text-danger">
              Not imported. {sentence(session.reason ?? "")}
            </span>
          )}
        </span>
      </label>
      {session.gone && !thread && <Tag title={`${dir} is gone. Its thread gets a private folder.`}>Folder gone</Tag>}
      {session.changed && (
        <Tag title="It went on after the import. Importing it again makes a new thread.">Changed</Tag>
      )}
      {state === "pending" && <span className="text-sm text-muted">Importing…</span>}
      {thread && (
        <a
          href={threadHref(thread)}
          aria-label={`Open ${title}`}
          className="shrink-0 font-medium text-accent-ink underline-offset-2 hover:underline"
        >
          Open
        </a>
      )}
    </li>
  );
}
