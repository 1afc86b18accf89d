package worktree_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/wire"
)

func TestFork(t *testing.T) {
	r := newRig(t)
	r.Git(r.repo, "switch", "-qc", "feature")
	r.Commit(r.repo, "gone", "g", "old", "o", "was-file", "f", "was-dir/x", "x")
	r.Git(r.repo, "mv", "old", "néw name")
	r.Git(r.repo, "rm", "-qr", "gone", "was-file", "was-dir")
	r.Write(r.repo, "a.txt", "dirty\n", "was-file/x", "x", "was-dir", "d", ".env", "secret", "ignored/x", "x")
	r.executable("run.sh", "true")
	r.must(os.Symlink("a.txt", filepath.Join(r.repo, "link")))
	before := r.Git(r.repo, "status", "--porcelain")
	local := r.thread("thread", "new", "--harness", "demo", "--dir", r.repo)

	fork := r.thread("thread", "fork", local.ID, "--worktree", "--key", "k")
	r.same("a repeat", r.thread("thread", "fork", local.ID, "--worktree", "--key", "k").ID, fork.ID)
	r.same("the base", fork.Worktree.Base, "feature")
	r.has(fork.Dir, ".env", "secret", "ignored/x", absent)
	r.same("the original's status", r.Git(r.repo, "status", "--porcelain"), before)
	r.Commit(r.repo)
	r.Commit(fork.Dir)
	r.same("the files", r.Git(fork.Dir, "rev-parse", "HEAD:"), r.Git(r.repo, "rev-parse", "HEAD:"))

	second := r.thread("thread", "fork", fork.ID, "--worktree")
	r.same("the source and base", second.Worktree.Source+second.Worktree.Base, r.repo+"feature")
	r.same("the commit", r.Git(second.Dir, "rev-parse", "HEAD"), r.Git(fork.Dir, "rev-parse", "HEAD"))
	r.refuses("private folder", "thread", "fork", r.thread("thread", "new", "--harness", "demo").ID, "--worktree")
}

// Each real harness goes on with its own session in a fork's worktree, and commits there.
func TestHarnesses(t *testing.T) {
	for _, harness := range []string{"claude", "codex", "opencode"} {
		t.Run(harness, func(t *testing.T) {
			r := newRig(t)
			thread := r.thread("thread", "new", "--harness", harness, "--permissions", "full", "--title", "T", "--dir", r.repo)
			thread.Ask("before the fork")
			fork := r.thread("thread", "fork", thread.ID, "--worktree")
			fork.Ask("!run echo $OSMIA_PORT > port")
			r.has(r.repo, "port", absent)
			r.has(fork.Dir, "port", fmt.Sprintln(fork.Worktree.Port))
			requests := r.Model.Requests()
			r.same("its own history", slices.Contains(requests[len(requests)-1].Prompts(), "before the fork"), true)

			// The gate's boundary is the worktree.
			r.Run("thread", "permissions", fork.ID, "edits")
			fork.Ask("!write inside text")
			r.same("whether it wrote inside", read(fork.Dir, "inside") != absent, true)
			stray := filepath.Join(filepath.Dir(r.repo), "stray")
			prompt := fork.Send("!write " + stray + " text")
			fork.Answer(wire.AnswerDeny)
			fork.Finish(prompt)
			r.same("what it wrote outside", read(stray), absent)

			commit := "!run git add port && git commit -m Ported"
			if harness == "codex" {
				// Its sandbox lets it read the repository and write the worktree. A commit must leave that.
				fork.Ask("!run git status --short > status")
				r.same("the status", strings.Contains(read(fork.Dir, "status"), "?? port"), true)
				commit = `!tool exec_command {"cmd":"git add port && git commit -m Ported","sandbox_permissions":"require_escalated","justification":"To commit."}`
			}
			prompt = fork.Send(commit)
			fork.Answer(wire.AnswerAllow)
			fork.Finish(prompt)
			r.same("the commit", r.Git(r.repo, "log", "-1", "--format=%s", fork.Branch), "Ported")
		})
	}
}
