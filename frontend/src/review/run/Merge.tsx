import { count } from "../../ui/format";
import { Section } from "../../ui/Section";
import { ClaimLine, ClaimText, Fold } from "../marks";
import type { Review } from "../types";
import { merged, nameOf } from "../words";

/** What each reviewer found alone and, once the lead has merged them, the finding that each became. */
export function Merge({ review }: { review: Review }) {
  const { candidates, team } = review;
  if (candidates.length === 0) return null;
  const findings = team.length > 1 ? merged(review) : [];
  if (findings.length === 0) {
    return (
      <Section title={review.stage === "propose" ? "As found" : "Found so far"}>
        {candidates.map((claim) => (
          <Fold key={claim.number} head={<ClaimLine claim={claim}>{nameOf(review, claim.reviewer)}</ClaimLine>}>
            <ClaimText claim={claim} />
          </Fold>
        ))}
      </Section>
    );
  }
  const total = `${count(candidates.length, "report")} became ${count(findings.length, "finding")}`;
  return (
    <Section title="Merge" action={<span className="text-sm text-muted">{total}</span>}>
      {findings.map((finding) => {
        const sources = candidates.filter(({ number }) => finding.from?.includes(number));
        const finders = new Set(sources.map(({ reviewer }) => nameOf(review, reviewer)));
        return (
          <Fold key={finding.number} head={<ClaimLine claim={finding}>From {[...finders].join(", ")}</ClaimLine>}>
            {sources.map((claim) => (
              <div key={claim.number} className="flex flex-col gap-2 rounded-lg bg-sunken p-3">
                <ClaimLine claim={claim}>{nameOf(review, claim.reviewer)}</ClaimLine>
                <ClaimText claim={claim} />
              </div>
            ))}
          </Fold>
        );
      })}
    </Section>
  );
}
