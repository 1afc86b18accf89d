package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"osmia/core/wire"
)

type pullQuery struct {
	Mine bool `json:"mine,omitempty" doc:"List the user's own instead"`
}

func listPulls(ctx context.Context, c call, in pullQuery) (string, error) {
	query := wire.AgentPullQuery{Role: "requested"}
	if in.Mine {
		query.Role = "mine"
	}
	list, err := do(ctx, c, wire.ListAgentPulls, query)
	if err != nil {
		return "", err
	}
	reviews, err := do(ctx, c, wire.ListReviews, wire.ReviewFilter{})
	var lines []string
	for _, p := range list.Pulls {
		lines = append(lines, row(p.URL, fmt.Sprintf("%q", name(p.Title)), labelled("by", p.Author.Login), flag(p.Draft, "draft"), reviewed(p, reviews)))
	}
	if len(lines) == 0 {
		lines = append(lines, "There is none.")
	} else if list.More {
		lines = append(lines, "There are older ones too.")
	}
	return strings.Join(append(lines, list.Warnings...), "\n"), err
}

// reviewed says whether another review would be wasted.
func reviewed(p wire.PullSummary, reviews []wire.ReviewSummary) string {
	at := slices.IndexFunc(reviews, func(r wire.ReviewSummary) bool { return strings.EqualFold(r.Pull, p.URL) })
	switch {
	case at < 0:
		return "needs a review"
	case reviews[at].State != wire.ReviewSubmitted && reviews[at].State != wire.ReviewCancelled:
		return "has an unfinished review (" + string(reviews[at].State) + ")"
	case reviews[at].Created.Before(p.Updated):
		return "needs a review: it has changed since the last"
	}
	return "unchanged since its last review"
}

type pullReading struct {
	wire.AgentPullRef
	Diff string `json:"diff,omitempty" doc:"A head commit, to read the diff"`
	Page int    `json:"page,omitempty"`
}

func readPull(ctx context.Context, c call, in pullReading) (string, error) {
	if in.Diff == "" {
		read, err := do(ctx, c, wire.ReadFeedback, in.AgentPullRef)
		if err != nil {
			return "", err
		}
		return pageOf(read.Text, in.Page)
	}
	if in.Pull == "" {
		return "", wire.Errorf(wire.Invalid, "a diff needs pull too; give the URL")
	}
	page, err := do(ctx, c, wire.ReadDiffPage, wire.DiffPageQuery{BriefQuery: wire.BriefQuery{Pull: in.Pull}, Commit: in.Diff, Page: max(in.Page, 1)})
	return page.Text + footer(page.Page, page.Pages), err
}

type onePull struct {
	Pull string `json:"pull"`
}

func linkPull(ctx context.Context, c call, in onePull) (string, error) {
	id, err := do(ctx, c, wire.LinkOwnThread, wire.AgentPullRef(in))
	return "Your thread is linked to " + id.URL() + ".", err
}

type pullReply struct {
	wire.AgentPullRef
	Thread  int64  `json:"thread,omitempty" doc:"Omit for the main conversation"`
	Text    string `json:"text,omitempty"`
	Resolve bool   `json:"resolve,omitempty"`
}

func replyToPull(ctx context.Context, c call, in pullReply) (string, error) {
	made, err := do(ctx, c, wire.AnswerFeedback, wire.FeedbackAnswer{AgentPullRef: in.AgentPullRef, Thread: in.Thread, Text: in.Text, Resolve: in.Resolve, Key: c.key})
	return strings.TrimSpace(flag(made.URL != "", "Posted "+made.URL) + flag(in.Resolve, "\nResolved.")), err
}
