package worktree_test

import (
	"bufio"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

// gated is a script that counts its runs in the source, and goes on once the test writes the file "go" there.
const gated = `echo run >> "$OSMIA_PROJECT_PATH/runs"; until [ -e "$OSMIA_PROJECT_PATH/go" ]; do sleep 0.02; done`

func (r rig) awaitRun() {
	r.t.Helper()
	r.Await("the script to run", func() bool { return read(r.repo, "runs") == "run\n" })
}

// inbox is what a thread's open items say.
func (r rig) inbox(thread *testbed.Thread) (said string) {
	for _, item := range testbed.Call(r.Bed, wire.ListInbox, wire.None{}) {
		if item.Thread == thread.ID {
			said += item.Summary
		}
	}
	return said
}

func TestSetup(t *testing.T) {
	r := newRig(t)
	r.run("prompts wait for it, through a crash", func(r rig) {
		r.scripts(map[string]any{"setup": gated + "; echo built > built"})
		thread := r.start()
		prompt := thread.Send("!run cp built seen")
		r.same("the wait", thread.Now().Conversations[0].Wait.For, wire.ForSetup)
		r.same("the state", thread.Now().State, wire.Waiting)
		r.awaitRun()
		r.Kill()
		r.Start()
		r.Write(r.repo, "go", "")
		r.same("the outcome", thread.Finish(prompt).Outcome, wire.TurnCompleted)
		r.has(thread.Dir, "seen", "built\n")
		r.has(r.repo, "runs", "run\n")
	})
	r.run("an Alveary file, and the variables", func(r rig) {
		r.Write(r.repo, ".alveary.json", `{"scripts": {"setup": "env > env.txt"}, "later": 1}`)
		title := "$(touch x) `touch x` é"
		thread := r.start("--title", title)
		tree := r.reaches(thread, wire.WorktreeReady)
		for _, want := range []string{
			"ALVEARY_THREAD_NAME=" + title, "ALVEARY_PROJECT_PATH=" + r.repo, "OSMIA_WORKTREE_PATH=" + thread.Dir,
			"OSMIA_BRANCH_NAME=" + thread.Branch, fmt.Sprint("ALVEARY_PORT_SEED=", tree.Port), fmt.Sprint("OSMIA_PORT=", tree.Port),
		} {
			r.same(want, strings.Contains(read(thread.Dir, "env.txt"), want+"\n"), true)
		}
		r.has(thread.Dir, "x", absent)
		r.same("a warning of the unknown key", strings.Contains(tree.Warning, "later"), true)
	})
	r.run("a failure shows its output, and is retried", func(r rig) {
		r.scripts(map[string]any{"setup": "echo no network; exit 3"})
		thread := r.start()
		tree := r.reaches(thread, wire.WorktreeFailed)
		r.same("the failure", tree.Problem+tree.Output, "The setup script exited with status 3.no network")
		prompt := thread.Send("!say hello")
		r.same("the state", thread.Now().State, wire.NeedsYou)
		r.scripts(map[string]any{"setup": "true"})
		r.Run("worktree", "setup", thread.ID)
		r.same("the reply", thread.Finish(prompt).Reply, "hello")
	})
	r.run("a failure is in the inbox until it is dealt with", func(r rig) {
		r.scripts(map[string]any{"setup": gated + "; exit 3"})
		thread := r.start()
		sending := r.Command(r.t.Context(), "send", thread.ID, "!say hello", "--wait")
		notes, err := sending.StderrPipe()
		r.must(cmp.Or(err, sending.Start()))
		lines := bufio.NewScanner(notes)
		r.same("whether send tells of the wait", lines.Scan(), true)
		r.Write(r.repo, "go", "")
		r.reaches(thread, wire.WorktreeFailed)
		r.same("the inbox", r.inbox(thread), "The setup script exited with status 3. Prompts wait until you run the setup again or go on without it.")
		lines.Scan()
		r.same("whether send tells of the failure", strings.Contains(lines.Text(), "which failed"), true)
		thread.Send("!say more")
		r.same("whether it outlasts a prompt", r.inbox(thread) != "", true)
		r.Run("worktree", "skip", thread.ID)
		r.same("the inbox", r.inbox(thread), "")
		r.must(sending.Wait())
	})
	r.run("so is one from before the script, until the thread is archived", func(r rig) {
		r.executable(".git/hooks/post-checkout", "exit 1")
		thread := r.start()
		r.same("whether it is there", strings.HasPrefix(r.inbox(thread), "The post-checkout hook failed."), true)
		r.Run("thread", "archive", thread.ID)
		r.same("the inbox", r.inbox(thread), "")
	})
	r.run("one that archiving ends is not", func(r rig) {
		r.scripts(map[string]any{"setup": gated})
		thread := r.start()
		r.awaitRun()
		r.Run("thread", "archive", thread.ID)
		r.reaches(thread, wire.WorktreeFailed)
		r.same("the inbox", r.inbox(thread), "")
	})
	r.run("its time runs out, and it is skipped", func(r rig) {
		r.scripts(map[string]any{"setup": "sleep 4321", "setupTimeoutSeconds": 1})
		thread := r.start()
		r.same("the problem", r.reaches(thread, wire.WorktreeFailed).Problem, "The setup script ran past its setupTimeoutSeconds and was ended.")
		r.same("whether it still runs", r.Sleeping("4321"), false)
		r.Run("worktree", "skip", thread.ID)
		r.same("the reply", thread.Ask("!say hello"), "hello")
	})
	r.run("an interrupted one is not run again", func(r rig) {
		r.scripts(map[string]any{"setup": gated})
		thread := r.start()
		r.awaitRun()
		r.Run("daemon", "stop")
		r.Start()
		r.same("the problem", r.reaches(thread, wire.WorktreeFailed).Problem, "The setup script was interrupted.")
		r.has(r.repo, "runs", "run\n")
	})
	r.run("it waits for the owner if an agent chose the base", func(r rig) {
		r.scripts(map[string]any{"setup": "true"})
		agent := r.thread("thread", "new", "--harness", "demo", "--permissions", "edits", "--dir", r.repo)
		prompt := agent.Send("!run osmia thread new --harness demo --dir . --worktree --base trunk --title child")
		agent.Answer(wire.AnswerAllow)
		agent.Finish(prompt)
		child := r.thread("thread", "show", "child")
		r.same("the state and terminal", string(child.Worktree.State)+child.Worktree.Terminal, "failed")
	})
	r.run("nothing of another branch runs", func(r rig) {
		r.Git(r.repo, "switch", "-qc", "theirs")
		theirs := fmt.Sprintf("touch %q", filepath.Join(r.repo, "theirs"))
		r.scripts(map[string]any{"setup": theirs, "teardown": theirs})
		for _, hook := range []string{"post-checkout", "post-index-change", "reference-transaction"} {
			r.executable("hooks/"+hook, theirs)
		}
		r.Commit(r.repo)
		r.Git(r.repo, "switch", "-q", "trunk")
		r.executable("hooks/post-checkout", "touch .env.hooked")
		r.Git(r.repo, "config", "core.hooksPath", "hooks")
		thread := r.start("--base", "theirs")
		r.same("the state", thread.Worktree.State, wire.WorktreeReady)
		r.has(thread.Dir, ".env.hooked", "")
		for _, id := range []string{r.thread("thread", "fork", thread.ID, "--worktree").ID, thread.ID} {
			r.Run("thread", "delete", id)
		}
		r.has(r.repo, "theirs", absent)
	})
}

func TestTeardown(t *testing.T) {
	r := newRig(t)
	r.run("it runs once, with the last thread", func(r rig) {
		r.scripts(map[string]any{"teardown": `cat a.txt >> "$OSMIA_PROJECT_PATH/runs"`})
		thread := r.start()
		fork := r.thread("thread", "fork", thread.ID)
		r.Run("thread", "delete", thread.ID)
		r.Run("thread", "archive", fork.ID)
		r.has(r.repo, "runs", absent)
		r.Run("thread", "delete", fork.ID)
		r.has(r.repo, "runs", "one\n")
		r.same("what is left", r.leftovers(), "")
	})
	r.run("a failure keeps everything", func(r rig) {
		r.scripts(map[string]any{"teardown": "echo still in use; exit 2"})
		thread := r.start()
		r.refuses(`exited with status 2 after printing "still in use"`, "thread", "delete", thread.ID)
		r.Run("thread", "restore", thread.ID)
		r.has(thread.Dir, "a.txt", "one\n")
		r.Run("thread", "delete", thread.ID, "--force")
		r.same("what is left", r.leftovers(), "")
	})
}
