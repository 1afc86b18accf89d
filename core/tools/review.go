package tools

import (
	"context"
	"fmt"

	"osmia/core/wire"
)

type briefQuery struct {
	Pull string `json:"pull"`
	Page int    `json:"page,omitempty"`
}

func reviewInstructions(ctx context.Context, c call, in briefQuery) (string, error) {
	brief, err := do(ctx, c, wire.BriefReview, wire.BriefQuery{Pull: in.Pull})
	if err != nil {
		return "", err
	}
	return pageOf(brief.Text, in.Page)
}

type reviewOrder struct {
	Pull    string `json:"pull"`
	Changed bool   `json:"changed,omitempty" doc:"Only what changed since the last review"`
}

func startReview(ctx context.Context, c call, in reviewOrder) (string, error) {
	review, err := do(ctx, c, wire.StartReview, wire.NewReview{Pull: in.Pull, Changed: in.Changed, Key: c.key})
	return fmt.Sprintf("The review is %s in thread %s. The user will get its findings to confirm, so do not wait for it or review it yourself.", review.State, review.Thread), err
}

type finding struct {
	Path      string        `json:"path"`
	Line      int           `json:"line"`
	StartLine int           `json:"startLine,omitempty"`
	Old       bool          `json:"old,omitempty"`
	Priority  wire.Priority `json:"priority" enum:"P0,P1,P2,P3"`
	Title     string        `json:"title"`
	Body      string        `json:"body"`
	Evidence  string        `json:"evidence"`
}

type reviewProposal struct {
	Pull     string    `json:"pull"`
	Commit   string    `json:"commit"`
	Summary  string    `json:"summary"`
	Findings []finding `json:"findings" nullable:"false"`
}

func proposeReview(ctx context.Context, c call, in reviewProposal) (string, error) {
	proposal := wire.NewReviewProposal{BriefQuery: wire.BriefQuery{Pull: in.Pull}, Commit: in.Commit, Summary: in.Summary, Findings: []wire.Claim{}, Key: c.key}
	for _, f := range in.Findings {
		place := wire.DiffPlace{Path: f.Path, Line: f.Line, StartLine: f.StartLine, Old: f.Old}
		proposal.Findings = append(proposal.Findings, wire.Claim{DiffPlace: place, Priority: f.Priority, Title: f.Title, Body: f.Body, Evidence: f.Evidence})
	}
	review, err := do(ctx, c, wire.ProposeReview, proposal)
	return fmt.Sprintf("Proposed with %s and the verdict %s. Nothing is posted until the user submits it.", wire.Counted(review.Count, "finding"), review.Verdict), err
}
