package wire

import (
	"fmt"
	"time"
)

// CommentKind is where a comment is. GitHub numbers each kind apart.
type CommentKind string

// The values of CommentKind.
const (
	OnPull   CommentKind = "comment"
	OnLine   CommentKind = "line"
	OnReview CommentKind = "review"
)

// CommentID names a comment, or the summary of a review.
type CommentID struct {
	Kind   CommentKind `json:"kind" enum:"comment,line,review"`
	Number int64       `json:"number"`
}

func (c CommentID) String() string { return fmt.Sprintf("%s-%d", c.Kind, c.Number) }

// PullComment is something that someone wrote on a pull request.
type PullComment struct {
	ID        CommentID      `json:"id"`
	URL       string         `json:"url"`
	Author    PullUser       `json:"author"`
	Mine      bool           `json:"mine,omitempty"`
	Member    bool           `json:"member,omitempty" doc:"Its author owns the repository, collaborates on it or is in its organisation."`
	Osmia     bool           `json:"osmia,omitempty" doc:"The owner posted it through Osmia."`
	Body      string         `json:"body" doc:"Markdown that anyone may have written."`
	Time      time.Time      `json:"time"`
	Edited    bool           `json:"edited,omitempty"`
	Reactions []PullReaction `json:"reactions,omitempty"`
}

// PullReaction counts one kind of reaction.
type PullReaction struct {
	Content string `json:"content" enum:"+1,-1,laugh,confused,heart,hooray,rocket,eyes"`
	Count   int    `json:"count"`
	Mine    bool   `json:"mine,omitempty"`
}

// PullVerdict is what a review concludes.
type PullVerdict string

// The values of PullVerdict. Only a review that was posted can be dismissed.
const (
	PullComments  PullVerdict = "comment"
	PullApproves  PullVerdict = "approve"
	PullObjects   PullVerdict = "request-changes"
	PullDismissed PullVerdict = "dismissed"
)

// PullReview is a review that is published on GitHub.
type PullReview struct {
	PullComment
	Verdict PullVerdict `json:"verdict" enum:"comment,approve,request-changes,dismissed"`
	Commit  string      `json:"commit,omitempty"`
}

// PullEvent is one entry of a pull request's timeline.
type PullEvent struct {
	Kind    string       `json:"kind" enum:"comment,review,commit,force-push,merged,closed,reopened,ready,draft,renamed,labeled,unlabeled,review-requested,assigned,branch-deleted,mentioned"`
	Time    time.Time    `json:"time"`
	Actor   PullUser     `json:"actor"`
	Text    string       `json:"text,omitempty" doc:"The commit's subject, the new title, the label, the person or the title of what mentions it."`
	Commit  string       `json:"commit,omitempty"`
	Comment *PullComment `json:"comment,omitempty"`
	Review  *PullReview  `json:"review,omitempty"`
}

// DiffPlace is some lines of a pull request's diff.
type DiffPlace struct {
	Path      string `json:"path" minLength:"1"`
	Line      int    `json:"line" minimum:"0" doc:"The last line, from 1. 0 means the whole file, which a review's comments cannot have."`
	StartLine int    `json:"startLine,omitempty" minimum:"0" doc:"The first line, if there are several."`
	Old       bool   `json:"old,omitempty" doc:"The numbers are those of the old side."`
}

// Location is like cart.go:12-15. It is not String, which the types that embed a place would inherit.
func (p DiffPlace) Location() string {
	switch {
	case p.Line == 0:
		return p.Path
	case p.StartLine == 0 || p.StartLine == p.Line:
		return fmt.Sprintf("%s:%d", p.Path, p.Line)
	default:
		return fmt.Sprintf("%s:%d-%d", p.Path, p.StartLine, p.Line)
	}
}

// PullThread is a comment on the diff, with its replies.
type PullThread struct {
	ID int64 `json:"id" doc:"The number of its first comment."`
	DiffPlace
	Outdated bool          `json:"outdated,omitempty" doc:"Its lines have changed since, and the numbers are those that they had."`
	Resolved bool          `json:"resolved,omitempty"`
	Hunk     string        `json:"hunk,omitempty" doc:"The diff as its writer saw it, down to its line."`
	Review   int64         `json:"review,omitempty" doc:"The number of the review that began it."`
	Comments []PullComment `json:"comments"`
}

// DiffComment is a comment to post on the diff.
type DiffComment struct {
	DiffPlace
	Body string `json:"body" minLength:"1" maxLength:"65000"`
}

// NewPullReview is a review to post.
type NewPullReview struct {
	Commit   string        `json:"commit" minLength:"1" doc:"The head commit that the lines refer to."`
	Verdict  PullVerdict   `json:"verdict" enum:"comment,approve,request-changes"`
	Body     string        `json:"body,omitempty" maxLength:"65000"`
	Comments []DiffComment `json:"comments,omitempty" maxItems:"500"`
}
