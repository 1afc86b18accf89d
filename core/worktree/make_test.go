package worktree_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestBase(t *testing.T) {
	r := newRig(t)
	r.run("the default branch, whatever is checked out", func(r rig) {
		r.Git(r.repo, "switch", "-qc", "feature")
		r.Commit(r.repo, "a.txt", "two\n")
		r.Write(r.repo, "a.txt", "dirty\n")
		thread := r.start("--title", "Fix the -login- bug!")
		r.same("the base", thread.Worktree.Base, "trunk")
		r.same("the branch", r.Git(thread.Dir, "branch", "--show-current"), thread.Branch)
		r.same("its name", thread.Branch[:len(thread.Branch)-6], "osmia/fix-the-login-bug-")
		r.same("its place", filepath.Dir(thread.Dir), r.Home.Work("worktrees"))
		r.same("its status", r.Git(thread.Dir, "status", "--porcelain"), "")
		r.has(thread.Dir, "a.txt", "one\n")
		r.has(r.start("--base", "feature").Dir, "a.txt", "two\n")
		r.has(r.repo, "a.txt", "dirty\n")
		for _, base := range []string{"nowhere", "--force", "^trunk"} {
			r.refuses("has no branch", "thread", "new", "--dir", r.repo, "--worktree", "--base="+base)
		}
	})
	r.run("no convention and no remote", func(r rig) {
		r.Git(r.repo, "branch", "-m", "live")
		r.Git(r.repo, "switch", "-qc", "feature")
		r.same("the base", r.start().Worktree.Base, "live")
	})
	r.run("a clone", func(r rig) {
		r.Git(r.repo, "branch", "main")
		r.Git(r.repo, "branch", "theirs")
		clone := r.repo + " clone"
		r.Git(r.repo, "clone", "-q", ".", clone)
		r.Git(clone, "switch", "-q", "main")
		r.same("origin's default", r.start("--dir", clone).Worktree.Base, "trunk")
		thread := r.start("--dir", clone, "--base", "theirs")
		r.same("a remote branch", thread.Worktree.Base, "origin/theirs")
		r.same("the upstream", r.Git(clone, "for-each-ref", "--format=%(upstream)", "refs/heads/"+thread.Branch), "")
		r.Git(clone, "remote", "set-head", "origin", "--delete")
		r.same("without origin/HEAD", r.start("--dir", clone).Worktree.Base, "main")
		listed := testbed.Call(r.Bed, wire.ListBranches, wire.BranchQuery{Place: wire.Place{Project: thread.Project}, Query: "THE"})
		r.same("the listing", fmt.Sprint(listed), "{true main main [origin/theirs]}")
	})
	r.run("a tag, and a branch called osmia", func(r rig) {
		r.Git(r.repo, "tag", "v1")
		r.Git(r.repo, "branch", "osmia")
		r.Commit(r.repo, "a.txt", "two\n")
		thread := r.start("--base", "v1")
		r.has(thread.Dir, "a.txt", "one\n")
		r.same("the base", thread.Worktree.Base, "trunk")
	})
	r.run("many at once", func(r rig) {
		var group errgroup.Group
		threads := make([]wire.Thread, 8)
		for i := range threads {
			group.Go(func() (err error) {
				threads[i], err = client.Call(t.Context(), r.Client, wire.CreateThread,
					wire.NewThread{Dir: r.repo, Worktree: true, Title: "same", Harness: "demo", Key: fmt.Sprint("key", i/2)})
				return err
			})
		}
		r.must(group.Wait())
		ports := map[int]bool{}
		for _, thread := range threads {
			ports[thread.Worktree.Port/10] = true
		}
		r.same("the blocks of ports", len(ports), 4)
		r.same("the branches", strings.Count(r.Git(r.repo, "branch"), "osmia/same-"), 4)
	})
}

func TestRepositoryStates(t *testing.T) {
	r := newRig(t)
	r.run("none, and unborn", func(r rig) {
		dir := r.t.TempDir()
		r.refuses("run `git init`", "thread", "new", "--worktree", "--dir", dir)
		r.Git(dir, "init", "-q")
		r.refuses("commit something first", "thread", "new", "--worktree", "--dir", dir)
		r.refuses("needs a git repository", "thread", "new", "--worktree")
		r.refuses("add --worktree", "thread", "new", "--dir", r.repo, "--base", "trunk")
	})
	r.run("detached with no branch", func(r rig) {
		r.Git(r.repo, "switch", "-q", "--detach")
		r.Git(r.repo, "branch", "-D", "trunk")
		r.same("the base", r.start().Worktree.Base, r.Git(r.repo, "rev-parse", "HEAD"))
	})
	r.run("bare, shallow, and itself a worktree", func(r rig) {
		r.Git(r.repo, "clone", "-q", "--bare", ".", r.repo+".git")
		r.Git(r.repo, "clone", "-q", "--depth=1", "file://"+r.repo, r.repo+" shallow")
		r.Git(r.repo, "worktree", "add", "-q", "-b", "linked", r.repo+" linked")
		for _, suffix := range []string{".git", " shallow", " linked"} {
			thread := r.start("--dir", r.repo+suffix)
			r.same(suffix, thread.Worktree.State, wire.WorktreeReady)
			r.has(thread.Dir, "a.txt", "one\n")
			r.Run("thread", "delete", thread.ID)
			r.same("the branch", r.Git(r.repo+suffix, "branch", "--list", "osmia/*"), "")
		}
		r.has(r.repo+" linked", "a.txt", "one\n")
	})
	r.run("a subfolder", func(r rig) {
		r.Commit(r.repo, "web app/b.txt", "b")
		r.Write(r.repo, "web app/.env", "inner", "new/c.txt", "c")
		thread := r.start("--dir", filepath.Join(r.repo, "web app"))
		r.same("the folder", thread.Dir, filepath.Join(thread.Worktree.Root, "web app"))
		r.has(thread.Dir, "b.txt", "b", ".env", "inner", "../a.txt", "one\n")
		r.refuses("is not committed on trunk", "thread", "new", "--worktree", "--dir", filepath.Join(r.repo, "new"))
	})
	r.run("in the middle of a rebase", func(r rig) {
		r.Git(r.repo, "branch", "feature")
		r.Commit(r.repo, "a.txt", "two\n")
		r.Git(r.repo, "switch", "-q", "feature")
		r.Commit(r.repo, "a.txt", "three\n")
		_, _ = r.RunGit(t.Context(), r.repo, "rebase", "trunk")
		r.has(r.start().Dir, "a.txt", "two\n")
		r.same("the owner's conflict", r.Git(r.repo, "status", "--porcelain"), "UU a.txt")
	})
	r.run("sparse", func(r rig) {
		r.Commit(r.repo, "in/b", "b", "out/c", "c")
		r.Git(r.repo, "sparse-checkout", "set", "in")
		thread := r.start()
		r.has(thread.Dir, "in/b", "b", "out/c", absent)
		r.Run("thread", "delete", thread.ID)
	})
	r.run("a hook that fails", func(r rig) {
		r.executable(".git/hooks/post-checkout", `echo "no luck $3"; exit 1`)
		thread := r.start()
		r.same("the failure", thread.Worktree.Problem+thread.Worktree.Output, "The post-checkout hook failed.git: no luck 1")
		r.has(thread.Dir, "a.txt", "one\n")
	})
	r.run("a checkout that fails", func(r rig) {
		r.Commit(r.repo, ".gitattributes", "a.txt filter=broken\n")
		r.Git(r.repo, "config", "filter.broken.smudge", "false")
		r.Git(r.repo, "config", "filter.broken.required", "true")
		r.refuses("smudge filter broken failed", "thread", "new", "--worktree", "--dir", r.repo)
		r.same("what is left", r.leftovers(), "")
	})
}

func TestSubmodulesAndLFS(t *testing.T) {
	r := newRig(t)
	r.run("submodules", func(r rig) {
		lib, deep := r.repo+" lib", r.repo+" deep"
		r.Commit(deep, "d", "deep")
		r.Commit(lib, "l", "lib")
		for _, link := range [][]string{{lib, deep, "inner"}, {r.repo, lib, "third party"}, {r.repo, deep, "unused"}} {
			r.Git(link[0], "-c", "protocol.file.allow=always", "submodule", "add", "-q", link[1], link[2])
			r.Commit(link[0])
		}
		r.Git(r.repo, "-c", "protocol.file.allow=always", "submodule", "update", "-q", "--init", "--recursive")
		r.Git(r.repo, "submodule", "deinit", "-q", "unused")
		// As if offline.
		r.must(os.RemoveAll(lib))
		thread := r.start()
		r.same("the failure", thread.Worktree.Output, "")
		r.has(thread.Dir, "third party/l", "lib", "third party/inner/d", "deep", "unused/d", absent)
		module := filepath.Join(thread.Dir, "third party")
		r.same("its remote", r.Git(module, "remote", "get-url", "origin"), lib)
		r.Run("thread", "delete", r.start().ID)

		r.Commit(module, "l", "changed")
		r.Commit(thread.Dir)
		r.Write(module, "l", "uncommitted")
		r.has(r.thread("thread", "fork", thread.ID, "--worktree").Dir, "third party/l", "uncommitted")
		r.Git(module, "checkout", "l")
		r.refuses("unpushed commits in the submodule third party", "thread", "delete", thread.ID)
		r.Run("thread", "delete", thread.ID, "--force")
		r.has(r.repo, "third party/l", "lib", "third party/inner/d", "deep")
	})
	r.run("LFS", func(r rig) {
		if _, err := exec.LookPath("git-lfs"); err != nil {
			r.t.Skip("git-lfs is not installed")
		}
		r.Git(r.repo, "lfs", "install", "--local")
		r.Git(r.repo, "lfs", "track", "*.bin")
		r.Commit(r.repo, "big.bin", "the real bytes")
		thread := r.start()
		r.same("the state", thread.Worktree.State, wire.WorktreeReady)
		r.has(thread.Dir, "big.bin", "the real bytes")
		r.Run("thread", "delete", thread.ID)
	})
}

func TestFilesToCopy(t *testing.T) {
	r := newRig(t)
	r.run("the defaults", func(r rig) {
		r.Write(r.repo, ".env", "clé=値\r\n", "../secret", "linked", ".env.production", "no")
		r.must(os.Symlink("../secret", filepath.Join(r.repo, ".env.local")))
		r.has(r.start().Dir, ".env", "clé=値\r\n", ".env.local", "linked", ".env.production", absent)
	})
	r.run("patterns", func(r rig) {
		r.configure(map[string]any{"preservePatterns": []string{"**/.env.*", "ignored/", "notes é.txt", "a.txt"}})
		r.Write(r.repo, "a b/é/.env.日本", "deep", "ignored/x/y", "y", "notes é.txt", "n", "a.txt", "dirty", ".env", "no")
		thread := r.start()
		r.has(thread.Dir, "a b/é/.env.日本", "deep", "ignored/x/y", "y", "notes é.txt", "n", "a.txt", "one\n", ".env", absent)
		// A copy that has not changed is nothing to lose.
		r.Run("thread", "delete", thread.ID)
	})
	r.run("a branch's link leads nothing out", func(r rig) {
		outside := r.t.TempDir()
		r.Git(r.repo, "switch", "-qc", "theirs")
		r.must(os.Symlink(outside, filepath.Join(r.repo, "config")))
		r.Commit(r.repo)
		r.Git(r.repo, "switch", "-q", "trunk")
		r.Write(r.repo, "config/.env", "secret")
		r.configure(map[string]any{"preservePatterns": []string{"config/.env"}})
		r.same("the state", r.start("--base", "theirs").Worktree.State, wire.WorktreeFailed)
		r.has(outside, ".env", absent)
	})
}
