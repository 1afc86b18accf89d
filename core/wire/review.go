package wire

import "time"

// Operations on reviews.
var (
	StartReview    = op[NewReview, Review]("review.start", AgentsToo, "Start a review of a pull request, a local branch or a thread's changes, in a thread of its own. It posts nothing.")
	ListReviews    = op[ReviewFilter, []ReviewSummary]("review.list", AgentsToo, "List the latest 200 reviews, the newest first.")
	GetReview      = op[ByID, Review]("review.get", AgentsToo, "Describe a review: its team, attempts, votes and proposal.")
	AwaitReview    = op[ByID, Review]("review.wait", AgentsToo, "Wait until a review can go no further without the owner.")
	ReadAttempt    = op[AttemptRef, Exchange]("review.attempt", OwnerOnly, "Read the exact prompt and answer of an attempt.")
	ReadInput      = op[InputRef, ReviewPage]("review.input", OwnerOnly, "Read a page of the frozen input, as the reviewers have it.")
	RetryReview    = op[ReviewRetry, Review]("review.retry", OwnerOnly, "Take up a paused or cancelled review. Only what has no result is run again.")
	ContinueReview = op[ByID, Review]("review.continue", OwnerOnly, "Go on without the reviewers that failed, if a majority of the team remains.")
	CancelReview   = op[ByID, Review]("review.cancel", OwnerOnly, "End a review's jobs, or put its proposal away. review.retry undoes it.")
)

// NewReview says what to review: a pull request, else a branch, else the thread's changes.
type NewReview struct {
	Pull    string  `json:"pull,omitempty" maxLength:"2000" doc:"An address, owner/repo#12, or a number in the repository of the thread, project or dir."`
	Branch  string  `json:"branch,omitempty" maxLength:"300" doc:"A local branch of the thread, project or dir. Only its commits are reviewed."`
	Base    string  `json:"base,omitempty" maxLength:"300" doc:"With branch: what it will land on. The default is the repository's default branch."`
	Thread  string  `json:"thread,omitempty" doc:"The thread that the review is linked from. For an agent it is always its own."`
	Project string  `json:"project,omitempty"`
	Dir     string  `json:"dir,omitempty" doc:"A folder in a git repository. Only the owner's counts."`
	Team    *bool   `json:"team,omitempty" doc:"Use the team of the settings, or their one reviewer. The default is what the settings say."`
	With    []Setup `json:"with,omitempty" maxItems:"5" doc:"Reviewers in place of the settings', the lead first. For the owner only."`
	Changed bool    `json:"changed,omitempty" doc:"Review only what changed since the last review of the same thing, if there is one."`
	Key     string  `json:"key,omitempty" maxLength:"200" doc:"The same key twice is one review."`
}

// ReviewFilter narrows a list of reviews.
type ReviewFilter struct {
	Thread string `json:"thread,omitempty" doc:"Those that this thread holds, or that are linked from it."`
	Pull   string `json:"pull,omitempty" doc:"A pull request's address."`
}

// ReviewState is how a review stands.
type ReviewState string

// The states.
const (
	ReviewRunning ReviewState = "running"
	// ReviewWaiting goes on by itself when a rate limit resets.
	ReviewWaiting ReviewState = "waiting"
	// ReviewPaused goes on only when the owner says so.
	ReviewPaused ReviewState = "paused"
	// ReviewReady has a proposal to edit, submit or send.
	ReviewReady      ReviewState = "ready"
	ReviewSubmitting ReviewState = "submitting"
	ReviewSubmitted  ReviewState = "submitted"
	ReviewCancelled  ReviewState = "cancelled"
)

// Active reports whether a review moves on without the owner.
func (s ReviewState) Active() bool {
	return s == ReviewRunning || s == ReviewWaiting || s == ReviewSubmitting
}

// ReviewStage is how far a review has come.
type ReviewStage string

// The stages, in order. One reviewer neither merges nor votes.
const (
	Preparing  ReviewStage = "prepare"
	Inspecting ReviewStage = "inspect"
	Merging    ReviewStage = "merge"
	Voting     ReviewStage = "vote"
	Proposed   ReviewStage = "propose"
)

// ReviewSummary is a review as a list shows it.
type ReviewSummary struct {
	ID      string      `json:"id"`
	Title   string      `json:"title" doc:"What is reviewed."`
	State   ReviewState `json:"state" enum:"running,waiting,paused,ready,submitting,submitted,cancelled"`
	Stage   ReviewStage `json:"stage" enum:"prepare,inspect,merge,vote,propose"`
	Reason  string      `json:"reason,omitempty" doc:"Why it waits or is paused, why a submission came back, or why there was nothing to review."`
	Until   time.Time   `json:"until,omitzero" doc:"When it next tries by itself."`
	Thread  string      `json:"thread" doc:"The thread that holds it. Deleting that deletes the review."`
	Source  string      `json:"source,omitempty" doc:"The thread that it is linked from. It is the same as thread for a review made in a conversation."`
	Pull    string      `json:"pull,omitempty" doc:"The pull request's address. A local review has none, and can be sent but not submitted."`
	Verdict PullVerdict `json:"verdict,omitempty" enum:"comment,approve,request-changes"`
	Count   int         `json:"count" doc:"How many findings the proposal keeps."`
	Created time.Time   `json:"created"`
}

// Review is one run of a reviewer or a team, and its proposal.
type Review struct {
	ReviewSummary
	Commit      string          `json:"commit,omitempty" doc:"The head that was reviewed. For uncommitted work, the id of its tree."`
	Since       string          `json:"since,omitempty" doc:"The id of the earlier review, if only what changed since is reviewed."`
	Files       int             `json:"files" doc:"How many files the reviewers were given."`
	Pages       int             `json:"pages" doc:"How many pages their diff has."`
	Team        []Reviewer      `json:"team" nullable:"false" doc:"Empty for a review made in a conversation."`
	Majority    int             `json:"majority" doc:"The votes that a finding needs."`
	CanContinue bool            `json:"canContinue,omitempty" doc:"It is paused, and a majority remains without those who failed."`
	Attempts    []ReviewAttempt `json:"attempts" nullable:"false" doc:"The oldest first."`
	Candidates  []Candidate     `json:"candidates" nullable:"false" doc:"What each reviewer found, before the merge."`
	Usage       Usage           `json:"usage"`
	ReviewProposal
}

// ReviewerState is how one reviewer stands in the present stage.
type ReviewerState string

// The states. An attempt is never idle or left out, and only an attempt is invalid, interrupted or cancelled.
const (
	ReviewerIdle    ReviewerState = "idle"
	ReviewerRunning ReviewerState = "running"
	ReviewerDone    ReviewerState = "done"
	ReviewerFailed  ReviewerState = "failed"
	ReviewerLimited ReviewerState = "limited"
	ReviewerLeftOut ReviewerState = "left-out"
	// AttemptInvalid is an answer that did not pass Osmia's checks.
	AttemptInvalid     ReviewerState = "invalid"
	AttemptInterrupted ReviewerState = "interrupted"
	AttemptCancelled   ReviewerState = "cancelled"
)

// Reviewer is a member of a review's team.
type Reviewer struct {
	Number  int           `json:"number" doc:"From 1."`
	Harness string        `json:"harness"`
	Model   string        `json:"model,omitempty"`
	Effort  string        `json:"effort,omitempty"`
	Label   string        `json:"label"`
	Lead    bool          `json:"lead,omitempty"`
	State   ReviewerState `json:"state" enum:"idle,running,done,failed,limited,left-out"`
	Reason  string        `json:"reason,omitempty" doc:"Why it failed."`
	Usage   Usage         `json:"usage"`
}

// ReviewAttempt is one job of one reviewer.
type ReviewAttempt struct {
	Number     int           `json:"number" doc:"From 1."`
	Reviewer   int           `json:"reviewer"`
	Stage      ReviewStage   `json:"stage" enum:"inspect,merge,vote"`
	Corrective bool          `json:"corrective,omitempty" doc:"It follows an invalid answer."`
	State      ReviewerState `json:"state" enum:"running,done,invalid,failed,limited,interrupted,cancelled"`
	Reason     string        `json:"reason,omitempty" doc:"What went wrong."`
	Started    time.Time     `json:"started"`
	Ended      time.Time     `json:"ended,omitzero"`
	Usage      Usage         `json:"usage"`
}

// AttemptRef names an attempt.
type AttemptRef struct {
	ByID
	Attempt int `json:"attempt" minimum:"1"`
}

// Exchange is what an attempt was asked, and what it answered.
type Exchange struct {
	Prompt string `json:"prompt"`
	Answer string `json:"answer"`
}

// InputRef names a page of a review's input.
type InputRef struct {
	ByID
	Page int `json:"page" minimum:"0" doc:"0 is the description and the published feedback. The diff begins at 1."`
}

// ReviewPage is a page of a review's input.
type ReviewPage struct {
	Text  string `json:"text"`
	Page  int    `json:"page"`
	Pages int    `json:"pages" doc:"The number of the last."`
}

// ReviewRetry names a review to take up.
type ReviewRetry struct {
	ByID
	Reviewer int `json:"reviewer,omitempty" minimum:"0" maximum:"5" doc:"Retry only this one. The default is all that failed."`
}
