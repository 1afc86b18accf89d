package pull_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/testbed/hub"
	"osmia/core/wire"
)

const discount = "src/discount.js"

func TestCommentsArePostedOnce(t *testing.T) {
	r := newRig(t)
	say := wire.NewPullComment{PullRef: r.ref, Body: "lost answer", Key: "a"}
	r.hub.Lose("POST .*/comments")
	testbed.Call(r.Bed, wire.CommentOnPull, say)
	testbed.Call(r.Bed, wire.CommentOnPull, say)
	r.equal("the comments", r.posted(wire.OnPull, say.Body), 1)
	say.Body = "other words"
	refused(r, wire.CommentOnPull, say, "posted already")

	// After a crash the owner runs the command again, which has a new key.
	say = wire.NewPullComment{PullRef: r.ref, Body: "through a crash", Key: "b", ReplyTo: r.get(r.ref).Threads[0].ID}
	crashDuring(r, "POST .*/replies", wire.CommentOnPull, say)
	for _, say.Key = range []string{"c", "b", "c"} {
		testbed.Call(r.Bed, wire.CommentOnPull, say)
	}
	r.equal("the replies", r.posted(wire.OnLine, say.Body), 1)
	say.Key = "d"
	testbed.Call(r.Bed, wire.CommentOnPull, say)
	r.equal("the replies, once it is meant again", r.posted(wire.OnLine, say.Body), 2)

	refused(r, wire.CommentOnPull, wire.NewPullComment{PullRef: r.ref, Body: "x", Place: &wire.DiffPlace{Path: discount, Line: 60}}, discount+":60 is not in the diff")
	refused(r, wire.CommentOnPull, wire.NewPullComment{PullRef: r.ref, Body: " "}, "empty")
	picture := []wire.Upload{{Name: "../a#1.png", Data: []byte("png")}}
	refused(r, wire.CommentOnPull, wire.NewPullComment{PullRef: r.ref, ReplyTo: say.ReplyTo, Attachments: picture}, "only to comments in the conversation")
	refused(r, wire.CommentOnPull, wire.NewPullComment{PullRef: r.ref, Attachments: picture}, "Enterprise Server")
	left, _ := os.ReadDir(r.Home.State("uploads"))
	r.equal("the uploads left behind", left, "[]")
}

func (r *rig) pend(id string, line int, body string) wire.PendingReview {
	r.t.Helper()
	comment := wire.PendingComment{ID: id, DiffComment: wire.DiffComment{DiffPlace: wire.DiffPlace{Path: discount, Line: line}, Body: body}}
	return testbed.Call(r.Bed, wire.EditPending, wire.PendingEdit{PullRef: r.ref, Save: []wire.PendingComment{comment}})
}

func TestAReviewFollowsTheHead(t *testing.T) {
	r := newRig(t)
	seen := r.pull.Push(discount, "alpha\nbeta\ngamma\ndelta\n")
	r.pend("a", 2, "first words")
	r.pend("a", 2, "on beta")
	r.equal("the pending comments", len(r.pend("b", 4, "on delta").Comments), 2)
	outside := wire.PendingComment{ID: "c", DiffComment: wire.DiffComment{DiffPlace: wire.DiffPlace{Path: discount, Line: 9}, Body: "x"}}
	refused(r, wire.EditPending, wire.PendingEdit{PullRef: r.ref, Remove: []string{"a"}, Save: []wire.PendingComment{outside}}, "not in the diff")

	r.pull.Push(discount, "new\nnewer\nalpha\nbeta\ngamma\nomega\n")
	refused(r, wire.SubmitPending, wire.PendingSubmission{PullRef: r.ref, Verdict: wire.PullApproves, Body: new("Good"), Head: seen}, "has moved on")
	dropped := testbed.Call(r.Bed, wire.DiscardPending, r.ref)
	r.equal("what was dropped", []any{dropped.Body, dropped.Comments[0].Line, dropped.Comments[1].Outdated}, "[Good 4 true]")
	r.equal("what is left", testbed.Call(r.Bed, wire.GetPending, r.ref), "{ comment [] false}")
	testbed.Call(r.Bed, wire.EditPending, wire.PendingEdit{PullRef: r.ref, Save: dropped.Comments, Body: &dropped.Body})

	review := testbed.Call(r.Bed, wire.SubmitPending, wire.PendingSubmission{PullRef: r.ref, Verdict: wire.PullObjects})
	r.mentions(review.Body, discount+":4\n    delta\n\non delta")
	lines := r.pull.Comments(wire.OnLine)
	r.equal("the moved comment", []any{lines[len(lines)-1].Line, r.posted(wire.OnLine, "on beta")}, "[4 1]")
	refused(r, wire.SubmitPending, wire.PendingSubmission{PullRef: r.ref}, "empty")

	r.pull.Repo().Commit("own", "a", "a\n")
	own := wire.PullRef{Pull: r.pull.Repo().Open(hub.Viewer, "own", "Mine", "").ID.URL()}
	refused(r, wire.SubmitPending, wire.PendingSubmission{PullRef: own, Verdict: wire.PullApproves}, "only a comment")
}

func TestAReviewIsPostedOnce(t *testing.T) {
	r := newRig(t)
	r.pend("a", 1, "remark one")
	submit := wire.PendingSubmission{PullRef: r.ref, Body: new("round one"), Key: "a"}
	r.hub.Fail("POST .*/reviews", http.StatusUnprocessableEntity)
	refused(r, wire.SubmitPending, submit, "refused")
	kept := testbed.Call(r.Bed, wire.GetPending, r.ref)
	r.equal("the refused review", []any{kept.Body, len(kept.Comments), kept.Unsure}, "[round one 1 false]")
	r.hub.Fail("POST .*/reviews", http.StatusBadGateway)
	refused(r, wire.SubmitPending, submit, "has not confirmed")
	r.equal("unsure", testbed.Call(r.Bed, wire.GetPending, r.ref).Unsure, true)

	crashDuring(r, "POST .*/reviews", wire.SubmitPending, submit)
	for _, submit.Key = range []string{"b", "a", "b"} {
		r.equal("the review", testbed.Call(r.Bed, wire.SubmitPending, submit).Body, "round one")
	}
	r.equal("what was posted", []int{r.posted(wire.OnReview, "round one"), r.posted(wire.OnLine, "remark one")}, "[1 1]")

	// Writing on after a crash begins another review.
	r.pend("b", 2, "remark two")
	crashDuring(r, "POST .*/reviews", wire.SubmitPending, wire.PendingSubmission{PullRef: r.ref, Body: new("round two"), Key: "c"})
	next := r.pend("c", 3, "remark three")
	r.equal("the next review", []any{next.Body, len(next.Comments), next.Unsure}, "[ 1 false]")
	refused(r, wire.SubmitPending, wire.PendingSubmission{PullRef: r.ref, Key: "c"}, "posted already")
	testbed.Call(r.Bed, wire.SubmitPending, wire.PendingSubmission{PullRef: r.ref})
	r.equal("all remarks", r.posted(wire.OnLine, "remark t"), 2)
}

func TestFromBranchToMerge(t *testing.T) {
	r := newRig(t)
	thread, name := r.thread("shop")
	folder, ref := wire.FolderRef{ThreadRef: name}, wire.PullRef{Thread: thread.ID}
	next := func(want wire.NextStep) {
		t.Helper()
		r.equal("the next step", testbed.Call(r.Bed, wire.GetStanding, folder).Next, want)
	}
	r.Git(thread.Dir, "switch", "--quiet", "--create", "fix#1")
	r.Commit(thread.Dir, "a", "a\n")
	request := wire.NewPullRequest{FolderRef: folder, Title: "--web $(id)", Body: "Why"}
	crashDuring(r, "POST .*/pulls$", wire.ProposeBranch, request)
	r.equal("the request", testbed.Call(r.Bed, wire.ProposeBranch, request).ID, "acme/shop#2")
	d := r.get(ref)
	r.equal("what was opened", []any{len(r.pull.Repo().Pulls()), d.Title, d.Body}, "[2 --web $(id) Why]")
	next(wire.StepView)

	testbed.Call(r.Bed, wire.EditPull, wire.PullEdit{PullRef: ref, Open: new(false)})
	next(wire.StepPropose)
	merge := wire.PullMerge{PullRef: ref, Method: wire.BySquash, Head: d.Head.Commit}
	refused(r, wire.MergePullRequest, merge, "reopen it first")
	testbed.Call(r.Bed, wire.EditPull, wire.PullEdit{PullRef: ref, Open: new(true)})
	refused(r, wire.MergePullRequest, wire.PullMerge{PullRef: ref, Head: strings.Repeat("1", 40)}, "has moved on")
	crashDuring(r, "PUT .*/merge", wire.MergePullRequest, merge)
	r.equal("the state", testbed.Call(r.Bed, wire.MergePullRequest, merge).State, wire.PullMerged)
	next(wire.StepNone)
	r.Commit(thread.Dir, "a", "more\n")
	next(wire.StepPush)
}
