package wire

// Operations on the review that the owner is writing by hand. It stays on this machine until it is submitted.
var (
	GetPending     = op[PullRef, PendingReview]("pull.pending.get", OwnerOnly, "Read the pending review, with its comments placed on the latest diff.")
	EditPending    = op[PendingEdit, PendingReview]("pull.pending.edit", OwnerOnly, "Save or remove a pending comment, or keep the summary and the verdict.")
	DiscardPending = op[PullRef, PendingReview]("pull.pending.discard", OwnerOnly, "Drop the pending review, and return what it held.")
	SubmitPending  = op[PendingSubmission, PullReview]("pull.pending.submit", OwnerOnly, "Post the pending review, once.")
)

// PendingReview is a review that is not on GitHub yet.
type PendingReview struct {
	Body     string           `json:"body"`
	Verdict  PullVerdict      `json:"verdict" enum:"comment,approve,request-changes"`
	Comments []PendingComment `json:"comments"`
	Unsure   bool             `json:"unsure,omitempty" doc:"It was submitted and GitHub did not confirm it. Submitting again posts it only if it is not there."`
}

// PendingComment is a comment of a pending review.
type PendingComment struct {
	ID string `json:"id" minLength:"1" maxLength:"100" doc:"The client chooses it. Saving the same id again replaces the comment."`
	DiffComment
	Head     string `json:"head,omitempty" pattern:"^[0-9a-f]{40,64}$" doc:"The head commit that the lines refer to. The default is the latest."`
	Outdated bool   `json:"outdated,omitempty" doc:"Its lines are no longer in the diff, so it will be posted in the summary."`
}

// PendingEdit changes the fields that it sets.
type PendingEdit struct {
	PullRef
	Save    []PendingComment `json:"save,omitempty" maxItems:"500"`
	Remove  []string         `json:"remove,omitempty" doc:"Ids of comments."`
	Body    *string          `json:"body,omitempty" maxLength:"65000"`
	Verdict PullVerdict      `json:"verdict,omitempty" enum:"comment,approve,request-changes"`
}

// PendingSubmission posts the pending comments. A body or a verdict replaces the one that was kept.
type PendingSubmission struct {
	PullRef
	Body    *string     `json:"body,omitempty" maxLength:"65000"`
	Verdict PullVerdict `json:"verdict,omitempty" enum:"comment,approve,request-changes"`
	Head    string      `json:"head,omitempty" pattern:"^[0-9a-f]{40,64}$" doc:"The head commit that the owner saw. An approval is refused if the branch has moved on."`
	Key     string      `json:"key,omitempty" maxLength:"200" doc:"The same key twice is one review."`
}
