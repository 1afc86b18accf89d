package pull_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"osmia/core/testbed"
	"osmia/core/testbed/hub"
	"osmia/core/wire"
)

func (r *rig) numbers(query wire.PullQuery) (numbers []int) {
	r.t.Helper()
	for _, pull := range testbed.Call(r.Bed, wire.ListPulls, query).Pulls {
		numbers = append(numbers, pull.ID.Number)
	}
	return numbers
}

func TestListsAndTheirCost(t *testing.T) {
	r := newRig(t)
	r.pull.Repo().Commit("tax", "tax.js", "20\n")
	r.pull.Repo().Open(hub.Viewer, "tax", "Add the tax", "").Label("Money")
	thread, _ := r.thread("shop")
	in := func(filter wire.PullFilter) wire.PullQuery {
		return wire.PullQuery{Project: thread.Project, PullFilter: filter}
	}
	r.equal("mine", r.numbers(wire.PullQuery{PullFilter: wire.PullFilter{Role: "mine"}}), "[2]")
	r.equal("requested", r.numbers(wire.PullQuery{PullFilter: wire.PullFilter{Role: "requested"}}), "[1]")
	r.equal("a search", r.numbers(in(wire.PullFilter{Text: "tax"})), "[2]")
	r.equal("the project's", len(r.numbers(in(wire.PullFilter{}))), 2)
	r.get(r.ref)

	r.hub.Requests()
	r.equal("mine in the project", r.numbers(in(wire.PullFilter{Role: "mine"})), "[2]")
	r.equal("by label", r.numbers(in(wire.PullFilter{Label: "money"})), "[2]")
	r.equal("by author", r.numbers(in(wire.PullFilter{Author: "@contributor"})), "[1]")
	r.equal("drafts", r.numbers(in(wire.PullFilter{Draft: new(true)})), "[]")
	r.get(r.ref)
	r.equal("the cost of refreshing", r.hub.Charged(), "[]")

	r.Kill()
	r.Start()
	r.equal("mine from the cache", r.numbers(wire.PullQuery{Cached: true, PullFilter: wire.PullFilter{Role: "mine"}}), "[2]")
	r.equal("the cached threads", len(testbed.Call(r.Bed, wire.GetPull, wire.PullRead{PullRef: r.ref, Cached: true}).Threads), 2)
	r.equal("the requests", r.hub.Requests(), "[]")

	r.hub.Fail("GET .*/pulls$", http.StatusBadGateway)
	old := testbed.Call(r.Bed, wire.ListPulls, in(wire.PullFilter{}))
	r.equal("the list while GitHub is down", []any{len(old.Pulls), old.Cached, len(old.Warnings)}, "[2 true 1]")
	r.hub.Fail("GET .*/pulls/1$", http.StatusBadGateway)
	r.mentions(r.get(r.ref).Warning, "502")
	r.hub.Fail("GET .*/pulls/2$", http.StatusBadGateway)
	refused(r, wire.GetPull, wire.PullRead{PullRef: wire.PullRef{Pull: "acme/shop#2"}}, "try again later")
}

func TestNamesAndFaults(t *testing.T) {
	r := newRig(t)
	thread, _ := r.thread("shop")
	for _, ref := range []wire.PullRef{
		{Pull: r.ref.Pull + "/files"}, {Pull: r.ref.Pull + "#issuecomment-3"}, {Pull: " acme/shop#1\r\n"},
		{Pull: "1", Project: thread.Project}, {Pull: "#1", Thread: "shop"}, {Pull: "1", Dir: thread.Dir},
	} {
		r.equal(ref.Pull, r.get(ref).URL, r.ref.Pull)
	}
	for text, phrase := range map[string]string{
		"1": "only in a project", "--web": "does not name a pull request", "acme/shop#9": "no access", "acme/vault#1": "no access", "": "no pull request is linked",
	} {
		refused(r, wire.GetPull, wire.PullRead{PullRef: wire.PullRef{Pull: text}}, phrase)
	}
	r.hub.Fail("GET .*/check-runs", http.StatusForbidden)
	r.mentions(r.get(r.ref).Warning, "checks are missing")

	for _, gone := range [][2]string{{".config/gh", "gh auth login"}, {".local/bin/gh", "install it"}} {
		if err := os.RemoveAll(filepath.Join(r.User, gone[0])); err != nil {
			t.Fatal(err)
		}
		// A gh of the machine's own may stand behind the one removed.
		if _, err := exec.LookPath("gh"); err == nil && gone[0] == ".local/bin/gh" {
			break
		}
		refused(r, wire.ListPulls, wire.PullQuery{}, gone[1])
		r.equal("the links", testbed.Call(r.Bed, wire.FindPulls, wire.ThreadRef{Thread: "shop"}).Pulls, "[]")
	}
}

func TestDiffs(t *testing.T) {
	r := newRig(t)
	shop := r.pull.Repo()
	fork := shop.Fork("outsider")
	first := fork.Commit("page", "page.html", "<html><script>1</script>\n")
	second := fork.Commit("page", "page.html", "<html>two\n")
	query := wire.PullDiffQuery{PullRef: wire.PullRef{Pull: fork.Open("outsider", "page", "A page", "").ID.URL()}}
	fork.Delete()
	d := r.get(query.PullRef)
	r.equal("the deleted fork", []any{d.Head.Repo == nil, d.Fork, len(d.History)}, "[true true 2]")
	name := wire.FileName{Path: "page.html"}
	patch := func() string {
		return testbed.Call(r.Bed, wire.ReadPullPatch, wire.PullPatchQuery{PullDiffQuery: query, Files: []wire.FileName{{Path: "other"}, name}})[0].Text
	}
	r.mentions(patch(), "+<html>two")
	query.Head = first
	r.mentions(patch(), "+<html><script>")
	query.Head, query.Commit = "", second
	sides := testbed.Call(r.Bed, wire.ReadPullSides, wire.PullSidesQuery{PullDiffQuery: query, FileName: name})
	r.equal("the sides", string(sides.Old.Data)+string(sides.New.Data)+sides.Old.Type, "<html><script>1</script>\n<html>two\ntext/plain")

	shop.Commit("logo", "logo.png", "\x89PNG\r\n\x1a\n\x00")
	logo := shop.Open("bob", "logo", "A logo", "")
	query = wire.PullDiffQuery{PullRef: wire.PullRef{Pull: logo.ID.URL()}}
	r.equal("a binary file", testbed.Call(r.Bed, wire.CountPullLines, query), "[{logo.png 0 0 true}]")
	logo.Push("logo.png", hub.Gone)
	r.equal("an empty diff", testbed.Call(r.Bed, wire.ListPullFiles, query).Files, "[]")

	avatar := testbed.Call(r.Bed, wire.ReadPullImage, wire.PullImage{Host: r.hub.Host, URL: d.Author.Avatar})
	r.mentions(avatar.Type, "image/")
	refused(r, wire.ReadPullImage, wire.PullImage{Host: r.hub.Host, URL: "http://" + r.hub.Host + "/a.png"}, "not hosted")
}
