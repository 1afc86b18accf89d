package pull_test

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"osmia/core/pull"
	"osmia/core/store"
	"osmia/core/testbed"
	"osmia/core/testbed/hub"
	"osmia/core/wire"
)

func TestLinksAreFoundFromTheBranch(t *testing.T) {
	r := newRig(t)
	thread, name := r.thread("shop")
	find := func() []wire.LinkedPull { return testbed.Call(r.Bed, wire.FindPulls, name).Pulls }
	find()
	r.Git(thread.Dir, "switch", "--quiet", "--create", "tax")
	r.Commit(thread.Dir, "tax.js", "20\n")
	thread.Ask("!say committed")
	find()
	for _, request := range r.hub.Requests() {
		r.mentions(request.Line, "shop.git/")
	}

	r.Git(thread.Dir, "push", "--quiet", "origin", "tax")
	opened := r.pull.Repo().Open(hub.Viewer, "tax", "Add the tax", "")
	thread.Ask("!say opened")
	r.Await("the link", func() bool { return len(thread.Now().Pulls) == 1 })

	opened.Check("unit", "failure", "")
	opened.Review("bob", "APPROVE", "")
	opened.Review("eve", "REQUEST_CHANGES", "No")
	opened.Review("eve", "COMMENT", "Still no")
	r.get(wire.PullRef{Thread: thread.ID})
	linked := thread.Now().Pulls[0]
	r.equal("the link", []any{linked.Title, linked.Mine, linked.Checks, linked.Verdict}, "[Add the tax true failed request-changes]")

	testbed.Call(r.Bed, wire.LinkPull, wire.PullLinking{ThreadRef: name, Pull: "1"})
	refused(r, wire.GetPull, wire.PullRead{PullRef: wire.PullRef{Thread: thread.ID}}, "name one")
	testbed.Call(r.Bed, wire.UnlinkPull, wire.PullLinking{ThreadRef: name, Pull: "2"})
	r.equal("the links", len(find()), 1)

	r.pull.Repo().Delete()
	r.Git(thread.Dir, "switch", "--quiet", "main")
	r.mentions(find()[0].Problem, "no access")
	r.equal("the links", testbed.Call(r.Bed, wire.UnlinkPull, wire.PullLinking{ThreadRef: name, Pull: "ACME/shop#1"}).Pulls, "[]")
}

// news is what a follower would read, an item a line.
func (r *rig) news() (lines []string) {
	r.t.Helper()
	db, err := sql.Open("sqlite3", "file:"+r.Home.State("osmia.db")+"?mode=ro")
	if err != nil {
		r.t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	all, err := pull.NewsAfter(r.t.Context(), store.New(db), 0)
	if err != nil {
		r.t.Fatal(err)
	}
	for _, news := range all {
		for _, thread := range news.Threads {
			lines = append(lines, fmt.Sprint(len(thread.Comments), " ", thread.Comments[0].Body))
		}
		for _, review := range news.Reviews {
			lines = append(lines, review.Body)
		}
		for _, comment := range news.Comments {
			lines = append(lines, comment.Body)
		}
		for _, check := range news.Failed {
			lines = append(lines, check.Name)
		}
	}
	return lines
}

func TestNewsIsToldOnce(t *testing.T) {
	r := newRig(t)
	thread, name := r.thread("shop")
	testbed.Call(r.Bed, wire.LinkPull, wire.PullLinking{ThreadRef: name, Pull: "1"})
	first := r.get(r.ref).Threads[0].ID
	r.hub.Requests()
	testbed.Call(r.Bed, wire.FindPulls, name)
	r.equal("the cost of a look", r.hub.Charged(), "[]")
	r.equal("the news at first", r.news(), "[]")

	// The next daemon looks by itself.
	r.Kill()
	r.pull.Reply("bob", first, "reply")
	r.pull.Review("bob", "REQUEST_CHANGES", "review")
	r.pull.Say("bob", "comment")
	r.pull.Check("deploy", "failure", "")
	r.pull.Check("docs", "success", "")
	r.Start()
	r.Await("the news", func() bool { return thread.Now().Pulls[0].Verdict == wire.PullObjects })
	r.Kill()
	r.Start()
	testbed.Call(r.Bed, wire.FindPulls, name)
	r.equal("the news", strings.Join(r.news(), ", "), "1 reply, review, comment, deploy")

	r.pull.Merge()
	r.equal("the state", testbed.Call(r.Bed, wire.FindPulls, name).Pulls[0].State, wire.PullMerged)
	r.hub.Requests()
	testbed.Call(r.Bed, wire.FindPulls, name)
	r.equal("the requests once it is merged", r.hub.Requests(), "[]")
}
