package tools_test

import (
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func reviews(s session) []wire.ReviewSummary {
	return testbed.Call(s.bed, wire.ListReviews, wire.ReviewFilter{})
}

func proposal(pull, commit string, line int) args {
	return args{"pull": pull, "commit": commit, "summary": "One fault.", "findings": []args{{
		"path": "src/discount.js", "line": line, "priority": "P1", "title": "NaN", "body": "An unknown code has no rate.", "evidence": "rates[code]",
	}}}
}

func TestASingleReviewStaysInTheConversationAndPostsNothing(t *testing.T) {
	s, _, p := withPull(t)
	pull := p.ID.URL()
	s.use("list_pulls", args{}, pull, "needs a review")
	s.use("review_instructions", args{"pull": pull}, "Find the faults", p.Head(), wire.ReadPullTool, wire.ProposeReviewTool)
	s.use("read_pull", args{"pull": pull, "diff": p.Head()}, "rates[code]")
	equal(t, "reviews after reading", len(reviews(s)), 0)

	s.refused("propose_review", proposal(pull, p.Head(), 99), "diff")
	s.use("propose_review", proposal(pull, p.Head(), 4), "1 finding", "request-changes")
	equal(t, "its thread", reviews(s)[0].Thread, s.thread.ID)
	equal(t, "posted", len(p.Reviews()), 0)
	s.use("list_pulls", args{}, "has an unfinished review (ready)")
}

func TestATeamReviewsInAThreadOfItsOwn(t *testing.T) {
	s, _, p := withPull(t)
	pull := p.ID.URL()
	s.bed.Configure("[pulls]\nreview = 'team'\nteam = ['demo:scripted', 'demo:scripted-2']")
	s.use("review_instructions", args{"pull": pull}, wire.StartReviewTool)
	s.refused("propose_review", proposal(pull, p.Head(), 4), "team")
	equal(t, "reviews after reading", len(reviews(s)), 0)

	thread := s.make("start_review", args{"pull": pull})
	review := testbed.Call(s.bed, wire.AwaitReview, wire.ByID{ID: reviews(s)[0].ID})
	if review.Thread != thread || thread == s.thread.ID || review.Source != s.thread.ID || len(review.Team) != 2 || len(p.Reviews()) != 0 {
		t.Fatalf("%+v", review)
	}
}
