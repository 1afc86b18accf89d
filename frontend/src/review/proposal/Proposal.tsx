import { useQuery } from "@tanstack/react-query";
import { useEffect, useState, type ReactNode } from "react";
import { Button } from "../../ui/Button";
import { sentence } from "../../ui/format";
import { Segments } from "../../ui/Segments";
import { startReview } from "../open";
import type { Finding, Review } from "../types";
import { change } from "../useReview";
import { headline } from "../words";
import { Conclude } from "./Conclude";
import { isAdrift, Proposed, useDesk, type Draft } from "./desk";
import { Diff } from "./Diff";
import { Outline } from "./Outline";

const sides = [
  { value: "outline", label: "Summary" },
  { value: "diff", label: "Diff" },
];

/** What would be posted, beside the diff. Where there is no room for both, one shows at a time. */
export function Proposal({ review }: { review: Review }) {
  const [side, setSide] = useState("outline");
  const [show, setShow] = useState<{ path: string }>();
  const placing = useDesk((desk) => review.findings.find(({ number }) => number === desk.placing));
  if (placing && side !== "diff") setSide("diff");
  useEffect(() => () => useDesk.setState({ sought: undefined, placing: undefined }), []);
  function seek(comment: Finding | Draft) {
    const adrift = isAdrift(comment, review);
    setSide(adrift ? "outline" : "diff");
    // A card that is drawn scrolls to itself, and the diff would only pull it away again.
    if (!adrift && !document.querySelector(`[data-comment="${comment.number}"]`)) setShow({ path: comment.path });
    useDesk.setState({ sought: comment.number, placing: undefined });
  }
  // A hidden side keeps its size, and so its place.
  const covered = (name: string) => `@max-3xl:absolute @max-3xl:inset-0 ${side === name ? "" : "@max-3xl:invisible"}`;
  return (
    <Proposed value={review}>
      <div className="@container flex min-h-0 flex-1 flex-col">
        <Notices review={review} />
        {placing && <Placing finding={placing} />}
        <div className="flex justify-center border-b border-line p-1.5 @3xl:hidden">
          <Segments label="Show" value={side} choices={sides} onChange={setSide} />
        </div>
        <div className="relative flex min-h-0 flex-1">
          <div className={`overflow-y-auto border-line @3xl:w-80 @3xl:border-r @6xl:w-96 ${covered("outline")}`}>
            <Outline seek={seek} />
          </div>
          <div className={`flex min-w-0 flex-1 flex-col ${covered("diff")}`}>
            <Diff show={show} />
          </div>
        </div>
        <Conclude seek={seek} />
      </div>
    </Proposed>
  );
}

function Strip({ children, action }: { children: ReactNode; action?: ReactNode }) {
  return (
    <div className="flex min-h-10 shrink-0 flex-wrap items-center justify-end gap-x-3 border-b border-line bg-accent-wash py-1.5 pr-2 pl-4">
      <p role="status" className="min-w-0 flex-[1_1_14rem] wrap-anywhere">
        {children}
      </p>
      {action}
    </div>
  );
}

const stop = () => useDesk.setState({ placing: undefined });

function Placing({ finding }: { finding: Finding }) {
  useEffect(() => {
    const onKey = ({ key }: KeyboardEvent) => key === "Escape" && stop();
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return (
    <Strip action={<Button onClick={stop}>Cancel</Button>}>Pick the line numbers for “{headline(finding)}”.</Strip>
  );
}

const headMillis = 60_000;

function Notices({ review }: { review: Review }) {
  const { id, state, pull, source, commit, head, reason } = review;
  const ready = state === "ready";
  const check = useQuery({
    queryKey: ["review.refresh", id],
    queryFn: async () => (await change("review.refresh", { id })).revision,
    enabled: ready && Boolean(pull),
    refetchInterval: headMillis,
    refetchOnWindowFocus: true,
  });
  const moved = ready && head !== commit;
  const again = <Button onClick={() => startReview({ pull, thread: source }, true)}>Review what changed…</Button>;
  return (
    <>
      {(reason || moved) && (
        <Strip action={moved && again}>{sentence(reason ?? "The branch has moved since this review.")}</Strip>
      )}
      {ready && check.error && (
        <Strip action={<Button onClick={() => check.refetch()}>Try again</Button>}>
          Osmia could not tell whether the branch has moved. {check.error.message}
        </Strip>
      )}
    </>
  );
}
