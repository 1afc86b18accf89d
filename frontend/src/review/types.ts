import type { components } from "../api/schema";

type Schemas = components["schemas"];

export type Attempt = Schemas["ReviewAttempt"];
export type Candidate = Schemas["Candidate"];
export type Claim = Schemas["Claim"];
export type DiffPlace = Schemas["DiffPlace"];
export type Finding = Schemas["Finding"];
export type Review = Schemas["Review"];
export type Reviewer = Schemas["Reviewer"];
export type ReviewSummary = Schemas["ReviewSummary"];
export type Usage = Schemas["Usage"];
export type Priority = Claim["priority"];
export type Stage = Review["stage"];
export type Verdict = NonNullable<Review["verdict"]>;

/** What a new review looks at: a pull request by its address, or else a thread's changes. */
export interface Subject {
  pull?: string;
  thread?: string;
}
