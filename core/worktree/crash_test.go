package worktree_test

import (
	"fmt"
	"os"
	"testing"

	"osmia/core/client"
	"osmia/core/wire"
)

// stall is a git hook or filter that hangs the first time, and so holds the daemon at one step.
func (r rig) stall() string {
	return fmt.Sprintf(`[ -e "%[1]s/runs" ] || { echo run > "%[1]s/runs"; sleep 8765; }`, r.repo)
}

func (r rig) stallCheckout() {
	r.Write(r.repo, ".git/info/attributes", "a.txt filter=slow\n")
	r.Git(r.repo, "config", "filter.slow.smudge", r.stall()+"; cat")
}

// crashIn kills the daemon once an operation has stalled, and starts another.
func crashIn[In, Out any](r rig, op wire.Op[In, Out], in In) {
	r.t.Helper()
	ended := make(chan error)
	go func() {
		_, err := client.Call(r.t.Context(), r.Client, op, in)
		ended <- err
	}()
	r.awaitRun()
	r.Kill()
	r.same("whether the call was cut short", <-ended != nil, true)
	r.Start()
}

func (r rig) awaitNothingLeft() {
	r.t.Helper()
	r.Await("the worktree to go", func() bool { return r.leftovers() == "" && !r.Sleeping("8765") })
}

func TestCrash(t *testing.T) {
	r := newRig(t)
	for name, stall := range map[string]func(rig){
		"making the branch": func(r rig) { r.executable(".git/hooks/reference-transaction", r.stall()) },
		"checking out":      rig.stallCheckout,
		"the last step":     func(r rig) { r.executable(".git/hooks/post-checkout", r.stall()) },
	} {
		r.run(name+" is undone", func(r rig) {
			stall(r)
			request := wire.NewThread{Dir: r.repo, Worktree: true, Harness: "demo", Key: name}
			crashIn(r, wire.CreateThread, request)
			r.awaitNothingLeft()
			r.has(r.start("--key", name).Dir, "a.txt", "one\n")
		})
	}
	r.run("making it again is finished", func(r rig) {
		thread := r.start()
		r.must(os.RemoveAll(thread.Dir))
		r.stallCheckout()
		crashIn(r, wire.RemakeWorktree, wire.ThreadRef{Thread: thread.ID})
		thread.Ask("!run cp a.txt seen")
		r.has(thread.Dir, "seen", "one\n")
	})
	r.run("a teardown is finished", func(r rig) {
		r.scripts(map[string]any{"teardown": gated + `; echo done >> "$OSMIA_PROJECT_PATH/runs"`})
		ref := wire.ThreadRef{Thread: r.start().ID}
		crashIn(r, wire.DeleteThread, wire.ThreadDeletion{ThreadRef: ref})
		r.refuses("is being deleted", "thread", "restore", ref.Thread)
		r.Write(r.repo, "go", "")
		r.awaitNothingLeft()
		r.has(r.repo, "runs", "run\ndone\n")
		r.refuses("no thread matches", "thread", "show", ref.Thread)
	})
	r.run("deleting the branch is finished", func(r rig) {
		ref := wire.ThreadRef{Thread: r.start().ID}
		r.executable(".git/hooks/reference-transaction", r.stall())
		crashIn(r, wire.DeleteThread, wire.ThreadDeletion{ThreadRef: ref})
		r.awaitNothingLeft()
	})
}
