import { CircleAlert, Eye, EyeOff, RotateCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call, type Output } from "../api/client";
import { queries, useCall } from "../api/queries";
import { IconButton } from "../ui/Button";
import { CopyButton } from "../ui/Copy";
import { clock, count, sentence } from "../ui/format";
import { Section } from "../ui/Section";
import { Tag } from "../ui/Tag";
import { offerUndo, report } from "../ui/toast";

type Status = Output<"trigger.get">;

/** The rest are in `osmia schedule trigger`. */
const shownArrivals = 6;

export function TriggerStatus({ schedule }: { schedule: string }) {
  const { data: status, error } = useCall("trigger.get", { id: schedule });
  if (!status)
    return (
      <Section title="Trigger">
        {error ? <Warning>{sentence(error.message)}</Warning> : <p className="px-4 py-2.5 text-muted">Loading…</p>}
      </Section>
    );
  const { trigger, refused, problem, waiting, arrivals, files } = status;
  const hook = trigger.kind === "webhook";
  return (
    <Section title={hook ? "Webhook" : "Watched files"} action={waiting > 0 && <Tag>{waiting} waiting</Tag>}>
      {hook && <Webhook status={status} />}
      {refused && <Warning>The latest request, at {clock(refused)}, had a wrong signature. Check its secret.</Warning>}
      {problem && <Warning>{sentence(problem)}</Warning>}
      {!hook && !problem && (
        <p className="px-4 py-2.5 wrap-anywhere">
          {count(files, "file")} <span className="text-muted">in {trigger.folder}</span>
        </p>
      )}
      {arrivals.length ? (
        <Arrivals arrivals={arrivals.slice(0, shownArrivals)} />
      ) : (
        <p className="px-4 py-2.5 text-muted">
          {hook ? "Nothing has been delivered yet." : "Nothing has changed yet."}
        </p>
      )}
    </Section>
  );
}

function Webhook({ status: { schedule: id, url = "", secret = "" } }: { status: Status }) {
  const [shown, setShown] = useState(false);
  const replace = async (secret?: string) =>
    queries.setQueryData(["trigger.get", { id }], await call("trigger.rotate", { id, secret }));
  const rotate = () =>
    replace().then(() => offerUndo("Secret replaced. Give the sender the new one.", () => replace(secret)), report);
  return (
    <dl className="divide-y divide-line">
      <Line label="Address" value={url} hint="For GitHub, put a tunnel’s address in front of the same path.">
        <CopyButton label="Copy address" text={url} />
      </Line>
      <Line label="Secret" value={shown ? secret : "•".repeat(16)}>
        <IconButton
          label={shown ? "Hide secret" : "Show secret"}
          icon={shown ? EyeOff : Eye}
          onClick={() => setShown(!shown)}
        />
        <IconButton label="Replace secret" icon={RotateCw} onClick={rotate} />
        <CopyButton label="Copy secret" text={secret} />
      </Line>
    </dl>
  );
}

function Line({ label, value, hint, children }: { label: string; value: string; hint?: string; children: ReactNode }) {
  return (
    <div className="flex gap-4 py-1.5 pr-2 pl-4">
      <dt className="w-16 shrink-0 py-1 text-muted">{label}</dt>
      <dd className="flex min-w-0 flex-1 items-start">
        <div className="min-w-0 flex-1 py-1">
          <code className="text-sm wrap-anywhere">{value}</code>
          {hint && <p className="text-sm text-muted">{hint}</p>}
        </div>
        {children}
      </dd>
    </div>
  );
}

function Warning({ children }: { children: ReactNode }) {
  return (
    <p role="status" className="flex gap-2 px-4 py-2.5 wrap-anywhere">
      <CircleAlert className="mt-0.5 text-danger" /> <span>{children}</span>
    </p>
  );
}

function Arrivals({ arrivals }: Pick<Status, "arrivals">) {
  return (
    <ol aria-label="Latest arrivals" className="px-4 py-1.5">
      {arrivals.map(({ time, event, words, replays }, at) => (
        <li key={at} className="flex gap-3 py-1">
          <p className="min-w-0 flex-1 wrap-anywhere">
            <span className="font-medium">{event || "A delivery"}</span>{" "}
            <span className="text-muted">
              · {words} {replays > 0 && `${count(replays, "replay")} dropped.`}
            </span>
          </p>
          <time dateTime={time} className="shrink-0 text-muted tabular-nums">
            {clock(time)}
          </time>
        </li>
      ))}
    </ol>
  );
}
