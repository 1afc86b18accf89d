import { Sheet } from "../../shell/Page";
import { reviewHref } from "../../state/route";
import { Line } from "../../settings/Line";
import { Button } from "../../ui/Button";
import { clock, count } from "../../ui/format";
import { showModal } from "../../ui/Modal";
import { Section } from "../../ui/Section";
import type { Review } from "../types";
import { costText } from "../words";
import { Merge } from "./Merge";
import { Status } from "./Status";
import { Team } from "./Team";
import { InputDialog } from "./Texts";
import { Votes } from "./Votes";

/** Everything about how a review came to its proposal. */
export function Run({ review }: { review: Review }) {
  const { id, commit, since, files, usage, created, stage } = review;
  return (
    <Sheet>
      <Status review={review} />
      {review.team.length > 0 && <Team review={review} />}
      <Votes review={review} />
      <Merge review={review} />
      <Section title="Details">
        <Line label="Started">{clock(created)}</Line>
        {stage !== "prepare" && (
          <Line label="Input" detail={`${count(files, "file")}, frozen at ${commit?.slice(0, 7)}.`}>
            <Button className="text-ink" onClick={() => showModal(<InputDialog id={id} pages={review.pages} />)}>
              Read the input
            </Button>
          </Line>
        )}
        {since && (
          <Line label="Scope">
            <a href={reviewHref(since)} className="underline">
              What changed since the earlier review
            </a>
          </Line>
        )}
        <Line label="Cost">
          {review.team.length === 0 ? "Part of its conversation's" : costText(usage) || "Nothing reported yet"}
        </Line>
      </Section>
    </Sheet>
  );
}
