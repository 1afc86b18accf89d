package changes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

// crashIn kills the daemon while a command waits in a hook, starts another, and lets the hook go on to its ending.
func (r *rig) crashIn(hook, ending string, args ...string) {
	r.t.Helper()
	runs := filepath.Join(r.User, "runs")
	r.script(filepath.Join(r.source, ".git", "hooks", hook), fmt.Sprintf(
		"echo run >> %q\nuntil [ -e \"$HOME/go\" ]; do sleep 0.02; done\necho still here\n%s", runs, ending))
	args = append(args, r.thread.ID)
	ended := make(chan error)
	go func() {
		_, err := r.Output(r.t.Context(), args...)
		ended <- err
	}()
	r.Await("the hook", func() bool {
		notes, _ := os.ReadDir(r.Home.State("errands"))
		_, err := os.Stat(runs)
		return err == nil && len(notes) > 0
	})
	r.Kill()
	r.mentions(fmt.Sprint(<-ended), "git goes on", "osmia git status")
	r.Start()
	_, err := r.Output(r.t.Context(), args...)
	r.mentions(fmt.Sprint(err), "still finishing")
	r.Write(r.User, "go", "")
	r.Await("git to end", func() bool {
		notes, _ := os.ReadDir(r.Home.State("errands"))
		return len(notes) == 0
	})
	ran, _ := os.ReadFile(runs)
	r.equal("the hook's runs", string(ran), "run\n")
}

func TestTheDaemonDiesDuring(t *testing.T) {
	t.Parallel()
	for name, scene := range map[string]func(*rig){
		"a commit": func(r *rig) {
			r.Write(r.dir, "a", "new\n")
			r.crashIn("pre-commit", "", "commit", "-m", "Once")
			r.equal("the latest commit", r.git("log", "--format=%s", "HEAD~..")+r.git("status", "--porcelain"), "Once")
		},
		"a commit that its hook refuses": func(r *rig) {
			r.Write(r.dir, "a", "new\n", "c", "c\n")
			r.crashIn("pre-commit", "exit 1", "commit", "-m", "Never")
			r.lists(wire.ScopeUncommitted, "modified a", "added c")
			r.next(wire.StepCommit)
		},
		"a push": func(r *rig) {
			bare := r.remote()
			r.Commit(r.dir, "a", "new\n")
			r.crashIn("pre-push", "", "push")
			r.equal("the remote", r.Git(bare, "rev-parse", "trunk"), r.git("rev-parse", "HEAD"))
			r.next(wire.StepNone)
		},
		"a merge": func(r *rig) {
			r.diverge("a", "src/b")
			r.crashIn("pre-merge-commit", "", "git", "update")
			r.equal("merges", r.git("rev-list", "--count", "--merges", "HEAD"), 1)
			r.next(wire.StepLand)
		},
		"a rebase that goes on to a conflict": func(r *rig) {
			r.diverge("src/b", "src/b")
			r.crashIn("pre-rebase", "", "git", "update", "--rebase")
			r.next(wire.StepResolve)
			r.Write(r.dir, "src/b", "both\n")
			testbed.Call(r.Bed, wire.ContinueMerge, r.ref)
			r.next(wire.StepLand)
		},
		"a landing": func(r *rig) {
			r.diverge("a", "src/b")
			r.crashIn("post-merge", "", "git", "land")
			r.mentions(r.Run("git", "land", r.thread.ID), "already has all")
			r.equal("the base's folder", r.Git(r.source, "status", "--porcelain"), "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t)
			bed.Start()
			scene(newRig(t, bed, "crash"))
		})
	}
}
