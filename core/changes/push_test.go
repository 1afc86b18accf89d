package changes_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

// lockedSite is a forge that asks every visitor for a password.
func (r *rig) lockedSite() string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	r.t.Cleanup(site.Close)
	return site.URL
}

func TestDelivering(t *testing.T) {
	scenes(t, map[string]func(*rig){
		"a hook refuses": func(r *rig) {
			r.script(r.path(".git/hooks/pre-commit"), `printf '\033[31mlint\033[0m ran\n'; git diff --cached --name-only | grep -q fix`)
			r.Write(r.dir, "a", "2\n", "announced", "n\n")
			r.git("add", "--intent-to-add", "announced")
			refused(r, wire.MakeCommit, wire.NewCommit{FolderRef: r.ref, Message: "Try"}, "nothing was committed", "\n\nlint ran")
			r.Write(r.dir, "fix", "f\n")
			commit := testbed.Call(r.Bed, wire.MakeCommit, wire.NewCommit{FolderRef: r.ref, Message: "--amend"})
			r.equal("the commit", commit.Subject+"/"+commit.Output, "--amend/lint ran")
			r.next(wire.StepNone)
		},
		"only what is staged": func(r *rig) {
			r.git("switch", "--quiet", "--detach")
			r.Write(r.dir, "a", "2\n", "later", "l\n")
			r.git("add", "a")
			r.equal("the draft", testbed.Call(r.Bed, wire.DraftMessage, wire.DraftQuery{FolderRef: r.ref}), "{Update a true}")
			testbed.Call(r.Bed, wire.MakeCommit, wire.NewCommit{FolderRef: r.ref, Message: "Part"})
			r.lists(wire.ScopeUncommitted, "added later")
			refused(r, wire.PushBranch, wire.PushOrder{FolderRef: r.ref}, "no branch")
		},
		"no identity": func(r *rig) {
			r.git("config", "user.name", "")
			r.Write(r.dir, "a", "2\n")
			refused(r, wire.MakeCommit, wire.NewCommit{FolderRef: r.ref, Message: "x"}, "user.name")
		},
		"a drafted message": func(r *rig) {
			r.start(wire.NewThread{Harness: "claude"})
			r.Model.OnJob("+rounded once", "```\nRound the total once\nIt drifted.\n```")
			r.Write(r.dir, "cart", "rounded once\n")
			r.equal("the draft", testbed.Call(r.Bed, wire.DraftMessage, wire.DraftQuery{FolderRef: r.ref}), "{Round the total once\n\nIt drifted. false}")
		},
		"a password": func(r *rig) {
			r.git("remote", "add", "origin", r.lockedSite()+"/shop/cart.git")
			r.script(r.path(".git/ask"), "exec sleep 1000")
			r.git("config", "core.askPass", r.path(".git/ask"))
			refused(r, wire.PushBranch, wire.PushOrder{FolderRef: r.ref}, "credentials")
		},
		"a branch that follows the base": func(r *rig) {
			bare := r.remote()
			r.git("config", "push.default", "upstream")
			r.git("config", "remote.origin.fetch", "+refs/heads/trunk:refs/remotes/origin/trunk")
			r.git("switch", "--quiet", "--create", "work", "origin/trunk")
			r.next(wire.StepNone)
			for _, text := range []string{"2\n", "3\n"} {
				r.Commit(r.dir, "a", text)
				r.next(wire.StepPush)
				r.equal("the remote's branch", testbed.Call(r.Bed, wire.PushBranch, wire.PushOrder{FolderRef: r.ref}).Head, r.Git(bare, "rev-parse", "work"))
				r.next(wire.StepLand)
			}
			r.equal("the remote's base", r.Git(bare, "rev-parse", "trunk"), r.git("rev-parse", "trunk"))
		},
		"somebody else pushes": func(r *rig) {
			bare, other := r.remote(), r.source+"2"
			r.git("clone", "--quiet", bare, other)
			r.Commit(other, "theirs", "t\n")
			r.Git(other, "push", "--quiet")
			r.Commit(r.dir, "ours", "o\n")
			refused(r, wire.PushBranch, wire.PushOrder{FolderRef: r.ref}, "pull them first")
			r.next(wire.StepPull)
			refused(r, wire.PushBranch, wire.PushOrder{FolderRef: r.ref, Force: true}, "never had")
			r.merge(wire.MergePull, true)
			testbed.Call(r.Bed, wire.PushBranch, wire.PushOrder{FolderRef: r.ref})
			r.git("commit", "--quiet", "--amend", "--message", "Reworded")
			r.next(wire.StepForcePush)
			testbed.Call(r.Bed, wire.PushBranch, wire.PushOrder{FolderRef: r.ref, Force: true})
			r.equal("the remote", r.Git(bare, "log", "--format=%s"), "Reworded\nChange files\nChange files")
			r.next(wire.StepNone)
		},
		"a pull request on another forge": func(r *rig) {
			bare, site := r.remote(), r.lockedSite()
			r.git("config", "remote.origin.url", site+"/shop/cart.git")
			r.git("config", "remote.origin.pushurl", bare)
			r.git("switch", "--quiet", "--create", "fix#1")
			request := wire.NewPullRequest{FolderRef: r.ref}
			refused(r, wire.ProposeBranch, request, "commit first")
			r.Commit(r.dir, "a", "2\n")
			r.equal("the form", testbed.Call(r.Bed, wire.ProposeBranch, request), "{<nil>  "+site+"/shop/cart/compare/trunk...fix%231?body=&expand=1&title=Change+files true}")
			r.next(wire.StepPropose)
		},
	})
}
