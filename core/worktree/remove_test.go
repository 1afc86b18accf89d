package worktree_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestDelete(t *testing.T) {
	r := newRig(t)
	r.run("work is kept until it is merged", func(r rig) {
		thread := r.start()
		r.Write(thread.Dir, "a.txt", "two\n", "né w.txt", "new")
		r.refuses("2 uncommitted files (a.txt, né w.txt)", "thread", "delete", thread.ID)
		r.same("whether a refusal archives", thread.Now().Archived, false)
		r.Run("thread", "archive", thread.ID)
		r.Run("thread", "restore", thread.ID)
		r.has(thread.Dir, "a.txt", "two\n", "né w.txt", "new")
		r.Commit(thread.Dir)
		r.refuses("1 commit neither merged nor pushed", "thread", "delete", thread.ID)
		r.Git(r.repo, "merge", "-q", thread.Branch)
		r.Write(thread.Dir, "ignored/cache/x", "x")
		r.must(os.Chmod(filepath.Join(thread.Dir, "ignored/cache"), 0o500))
		r.Run("thread", "delete", thread.ID)
		r.same("what is left", r.leftovers(), "")
	})
	r.run("or pushed, or squashed", func(r rig) {
		r.Git(r.repo, "init", "-q", "--bare", r.repo+".git")
		r.Git(r.repo, "remote", "add", "origin", r.repo+".git")
		pushed, squashed := r.start(), r.start()
		r.Commit(pushed.Dir, "b", "b")
		r.Git(pushed.Dir, "push", "-q", "origin", "HEAD")
		r.Commit(squashed.Dir, "c", "c")
		r.Commit(squashed.Dir, "d", "d")
		r.Git(r.repo, "merge", "-q", "--squash", squashed.Branch)
		r.Commit(r.repo, "e", "e")
		r.Run("thread", "delete", pushed.ID)
		r.Run("thread", "delete", squashed.ID)
		r.same("what is left", r.leftovers(), "")
	})
	r.run("a preserved file is work once it differs, ignored or not", func(r rig) {
		r.configure(map[string]any{"preservePatterns": []string{".env*", "local.toml"}})
		r.Write(r.repo, ".env", "KEY=old", "local.toml", "as it was")
		r.must(os.Symlink("nowhere", filepath.Join(r.repo, ".env.link")))
		thread := r.start()
		r.Write(thread.Dir, ".env", "KEY=new", ".env.local", "written here")
		r.refuses("2 uncommitted files (.env, .env.local)", "thread", "delete", thread.ID)
		r.Write(r.repo, ".env", "KEY=new", ".env.local", "written here")
		r.Run("thread", "delete", thread.ID)
	})
	r.run("another's worktree in an ignored folder", func(r rig) {
		thread := r.start()
		r.Git(thread.Dir, "worktree", "add", "-q", "ignored/helper")
		r.Write(thread.Dir, "ignored/helper/a.txt", "half done")
		r.refuses("the worktree ignored/helper inside it", "thread", "delete", thread.ID)
		r.must(os.RemoveAll(filepath.Join(thread.Dir, "ignored")))
		r.Run("thread", "delete", thread.ID)
	})
	r.run("edits that git was told to overlook", func(r rig) {
		r.Commit(r.repo, "b", "b", "sparse", "c", "same", "d")
		thread := r.start()
		r.Git(thread.Dir, "update-index", "--skip-worktree", "a.txt", "sparse", "same")
		r.Git(thread.Dir, "update-index", "--assume-unchanged", "b")
		r.must(os.Remove(filepath.Join(thread.Dir, "sparse")))
		r.Write(thread.Dir, "a.txt", "two\n", "b", "B")
		r.refuses("2 uncommitted files (a.txt, b)", "thread", "delete", thread.ID)
		r.Write(thread.Dir, "a.txt", "one\n", "b", "b")
		r.Run("thread", "delete", thread.ID)
	})
	r.run("a clone in an ignored folder is work once it has its own", func(r rig) {
		thread := r.start()
		clone := filepath.Join(thread.Dir, "ignored/deep/lib")
		refused := func() { r.refuses("the repository ignored/deep/lib inside it", "thread", "delete", thread.ID) }
		r.Git(thread.Dir, "clone", "-q", r.repo, clone)
		r.Write(clone, "a.txt", "patched")
		refused()
		r.Git(clone, "stash", "-q")
		refused()
		r.Git(clone, "stash", "pop", "-q")
		r.Commit(clone)
		r.Git(clone, "tag", "v1")
		refused()
		r.Git(clone, "push", "-q", "origin", "HEAD:refs/heads/patched")
		r.Run("thread", "delete", thread.ID)
		r.same("what is left", r.leftovers(), "")
	})
	r.run("a worktree that is granted to another thread stays", func(r rig) {
		thread, other := r.start(), r.thread("thread", "new", "--harness", "demo")
		testbed.Call(r.Bed, wire.EditGrants, wire.GrantEdit{ThreadRef: wire.ThreadRef{Thread: other.ID}, FolderChanges: wire.FolderChanges{Add: []string{thread.Dir}}})
		r.refuses("the thread "+other.ID+" has a folder", "thread", "delete", thread.ID)
		r.Run("thread", "delete", thread.ID, "--force")
		r.same("its branch", r.Git(thread.Dir, "branch", "--show-current"), thread.Branch)
	})
	r.run("a project's folder stays", func(r rig) {
		thread, private := r.start(), r.thread("thread", "new", "--harness", "demo")
		for _, dir := range []string{thread.Dir, private.Dir} {
			r.Write(dir, "ignored/notes", "mine")
			r.Run("project", "add", filepath.Join(dir, "ignored"))
		}
		r.refuses("the project", "thread", "delete", thread.ID)
		for _, gone := range []*testbed.Thread{thread, private} {
			r.Run("thread", "delete", gone.ID, "--force")
			r.has(gone.Dir, "ignored/notes", "mine")
		}
	})
	r.run("two that each count on the other's branch", func(r rig) {
		first := r.start()
		r.Commit(first.Dir, "b", "b")
		commit, second := r.Git(first.Dir, "rev-parse", "HEAD"), r.thread("thread", "fork", first.ID, "--worktree")
		r.scripts(map[string]any{"teardown": gated})
		ended := make(chan error)
		go func() {
			_, err := r.Output(r.t.Context(), "thread", "delete", first.ID)
			ended <- err
		}()
		r.awaitRun()
		r.scripts(map[string]any{})
		r.Run("thread", "delete", second.ID)
		r.Write(r.repo, "go", "")
		r.same("whether the slower one is refused", strings.Contains(fmt.Sprint(<-ended), "1 commit neither merged nor pushed"), true)
		r.same("the branch", r.Git(r.repo, "rev-parse", first.Branch), commit)
		r.Run("thread", "restore", first.ID)
	})
	r.run("two that share a private folder", func(r rig) {
		first := r.thread("thread", "new", "--harness", "demo")
		r.Write(first.Dir, "notes", "mine")
		var deleting sync.WaitGroup
		for _, id := range []string{first.ID, r.thread("thread", "fork", first.ID).ID} {
			deleting.Go(func() {
				_, _ = client.Call(r.t.Context(), r.Client, wire.DeleteThread, wire.ThreadDeletion{ThreadRef: wire.ThreadRef{Thread: id}})
			})
		}
		deleting.Wait()
		r.has(first.Dir, "notes", "mine")
	})
	r.run("commits on a detached head", func(r rig) {
		thread := r.start()
		r.Git(thread.Dir, "switch", "-q", "--detach")
		r.Commit(thread.Dir, "b", "b")
		r.refuses("1 commit", "thread", "delete", thread.ID)
	})
	r.run("what others made stays, even by force", func(r rig) {
		r.Git(r.repo, "worktree", "add", "-q", "-b", "osmia/mine", r.repo+" unplugged")
		r.must(os.Rename(r.repo+" unplugged", r.repo+" away"))
		switched, moved, borrowed := r.start(), r.start(), r.start()
		r.Git(switched.Dir, "switch", "-qc", "agents-own")
		r.must(os.Symlink(r.repo, filepath.Join(switched.Dir, "link")))
		r.Git(r.repo, "worktree", "move", moved.Dir, r.repo+" moved")
		r.Git(borrowed.Dir, "switch", "-q", "--detach")
		r.Git(r.repo, "switch", "-q", borrowed.Branch)
		for _, id := range []string{switched.ID, moved.ID, borrowed.ID} {
			r.Run("thread", "delete", id, "--force")
		}
		for _, branch := range []string{"osmia/mine", "agents-own", moved.Branch, borrowed.Branch} {
			r.Git(r.repo, "rev-parse", "--verify", branch)
		}
		for _, dir := range []string{r.repo, r.repo + " moved", r.repo + " away"} {
			r.same("the status", r.Git(dir, "status", "--porcelain"), "")
		}
	})
	r.run("a locked worktree", func(r rig) {
		thread := r.start()
		r.Git(r.repo, "worktree", "lock", thread.Dir)
		r.refuses("git worktree unlock", "thread", "delete", thread.ID)
	})
	r.run("a thread started in it keeps it, and one based on it moves down", func(r rig) {
		thread := r.start()
		guest := r.thread("thread", "new", "--harness", "demo", "--dir", thread.Dir)
		stacked := r.start("--base", thread.Branch)
		r.Run("thread", "delete", thread.ID, "--force")
		r.has(guest.Dir, "a.txt", "one\n")
		r.Run("project", "rm", guest.Project)
		r.Run("thread", "delete", guest.ID)
		r.same("the base", stacked.Now().Worktree.Base, "trunk")
	})
	r.run("the repository has gone", func(r rig) {
		thread := r.start()
		r.must(os.RemoveAll(r.repo))
		r.refuses("cannot tell", "thread", "delete", thread.ID)
		r.Run("thread", "delete", thread.ID, "--force")
		r.has(thread.Dir, "a.txt", absent)
	})
}

func TestRemovedByHand(t *testing.T) {
	r := newRig(t)
	r.run("it is reported and made again", func(r rig) {
		r.Write(r.repo, ".env", "secret")
		thread := r.start()
		thread.Ask("!say awake")
		r.Commit(thread.Dir, "b", "committed")
		r.refuses("is not missing", "worktree", "remake", thread.ID)
		r.must(os.RemoveAll(thread.Dir))
		r.same("the state", thread.Now().Worktree.State, wire.WorktreeMissing)
		r.same("the way out", strings.Contains(thread.Finish(thread.Send("!say lost")).Reason, "osmia worktree remake"), true)
		r.refuses("1 commit", "thread", "delete", thread.ID)
		r.Run("worktree", "remake", thread.ID)
		thread.Ask("!run cat b .env > seen")
		r.has(thread.Dir, "seen", "committedsecret")
	})
	r.run("with its branch", func(r rig) {
		thread := r.start()
		r.Git(r.repo, "worktree", "remove", thread.Dir)
		r.Git(r.repo, "branch", "-D", thread.Branch)
		r.Write(thread.Dir, "mine", "mine")
		r.refuses("move that folder away", "worktree", "remake", thread.ID)
		r.must(os.RemoveAll(thread.Dir))
		r.Run("worktree", "remake", thread.ID)
		r.same("the branch", r.Git(thread.Dir, "branch", "--show-current"), thread.Branch)
		r.must(os.RemoveAll(thread.Dir))
		r.Run("thread", "delete", thread.ID)
		r.same("what is left", r.leftovers(), "")
	})
}
