package github

import (
	"cmp"
	"context"
	"slices"
	"strings"

	rest "github.com/google/go-github/v93/github"

	"osmia/core/wire"
)

var (
	verdictOf = map[string]wire.PullVerdict{"APPROVED": wire.PullApproves, "CHANGES_REQUESTED": wire.PullObjects, "DISMISSED": wire.PullDismissed}
	eventOf   = map[wire.PullVerdict]string{wire.PullComments: "COMMENT", wire.PullApproves: "APPROVE", wire.PullObjects: "REQUEST_CHANGES"}
)

func (r *remark) review(kind wire.CommentKind, viewer string) wire.PullReview {
	return wire.PullReview{PullComment: r.comment(kind, viewer), Verdict: cmp.Or(verdictOf[strings.ToUpper(r.State)], wire.PullComments), Commit: r.GetCommitID()}
}

// pending is the owner's own review that is not submitted yet.
func (r *remark) pending() bool { return strings.EqualFold(r.State, "pending") }

// Reviews lists the published reviews, the oldest first. GitHub makes one with no text for each lone comment on the diff.
func (c *Client) Reviews(ctx context.Context, id wire.PullID) ([]wire.PullReview, error) {
	return ask(ctx, c, id.Repo.Host, id, func(s *session) ([]wire.PullReview, error) {
		remarks, viewer, err := s.remarks(ctx, id, wire.OnReview)
		return convert(slices.DeleteFunc(remarks, (*remark).pending), func(r *remark) wire.PullReview { return r.review(wire.OnReview, viewer) }), err
	})
}

// Review posts a review with its comments, once for each key. GitHub takes all of it or none.
func (c *Client) Review(ctx context.Context, id wire.PullID, key string, review wire.NewPullReview) (wire.PullReview, error) {
	if err := checkReview(review); err != nil {
		return wire.PullReview{}, err
	}
	return c.publish(ctx, id, wire.OnReview, key, posting(ctx, listPath(id, wire.OnReview), review.Body, func(body string) any {
		return rest.PullRequestReviewRequest{CommitID: &review.Commit, Event: new(eventOf[review.Verdict]), Body: &body, Comments: convert(review.Comments, draftComment)}
	}))
}

// Posted finds the review that was posted with that key, and writes nothing. It is nil if there is none.
func (c *Client) Posted(ctx context.Context, id wire.PullID, key string) (*wire.PullReview, error) {
	return ask(ctx, c, id.Repo.Host, id, func(s *session) (*wire.PullReview, error) {
		found, err := s.findMarked(ctx, id, wire.OnReview, markerFor(key))
		if found == nil {
			return nil, err
		}
		return new(found.review(wire.OnReview, found.User.GetLogin())), nil
	})
}

func checkReview(review wire.NewPullReview) error {
	if eventOf[review.Verdict] == "" {
		return wire.Errorf(wire.Invalid, "%.50q is not a verdict; give comment, approve or request-changes", review.Verdict)
	}
	if review.Verdict != wire.PullApproves && len(review.Comments) == 0 && strings.TrimSpace(review.Body) == "" {
		return wire.Errorf(wire.Invalid, "the review is empty; write a summary or a comment")
	}
	for _, comment := range review.Comments {
		if comment.Line < 1 {
			return wire.Errorf(wire.Invalid, "the comment on %s has no line, which GitHub needs in a review; give one", comment.Path)
		}
		if err := checkBody(comment.Body); err != nil {
			return err
		}
	}
	return cmp.Or(checkCommits(review.Commit), checkLength(review.Body))
}

// draftComment has a marker of its own, only so that it shows as posted through Osmia.
func draftComment(comment wire.DiffComment) *rest.DraftReviewComment {
	draft := &rest.DraftReviewComment{Path: &comment.Path, Body: new(marked(comment.Body, markerFor(""))), Line: &comment.Line, Side: new("RIGHT")}
	if comment.Old {
		draft.Side = new("LEFT")
	}
	if comment.StartLine > 0 && comment.StartLine != comment.Line {
		draft.StartLine, draft.StartSide = &comment.StartLine, draft.Side
	}
	return draft
}
