import { Segments } from "../ui/Segments";

const choices = [
  { value: "comment", label: "Comment" },
  { value: "approve", label: "Approve" },
  { value: "request-changes", label: "Request changes" },
] as const;

export type Verdict = (typeof choices)[number]["value"];

interface Props {
  value: Verdict;
  /** The owner opened the pull request. */
  mine?: boolean;
  onChange(value: Verdict): void;
}

export function VerdictPicker({ value, mine, onChange }: Props) {
  if (mine) return <p className="text-sm text-muted">GitHub takes only comments on your own pull request.</p>;
  return <Segments label="Verdict" value={value} choices={[...choices]} onChange={onChange} />;
}
