package changes_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestADiscardOutlivesACrashAndGarbageCollection(t *testing.T) {
	scenes(t, map[string]func(*rig){"alone": func(r *rig) {
		r.git("config", "core.autocrlf", "input")
		r.Write(r.dir, "a", "only ever staged\n", "kept.log", "ignored\n")
		r.git("add", "a")
		r.git("mv", "src/b", "moved")
		r.Write(r.dir, "a", "\uFEFFon disk\r\n", "new/big", strings.Repeat("x", 11<<20), "*", "star\n")
		r.must(os.Chmod(r.path("a"), 0o700))
		r.must(os.Symlink("nowhere", r.path("link")))
		r.Commit(r.path("nested"), "n", "n\n")
		before := r.state()
		r.equal("what was skipped", testbed.Call(r.Bed, wire.DiscardChanges, r.files()).Skipped, "[nested]")
		r.lists(wire.ScopeUncommitted, "added nested")
		r.next(wire.StepNone)
		refused(r, wire.StageChanges, wire.Staging{FileChoice: r.files("nested")}, "repository of its own")
		r.git("gc", "--quiet", "--prune=now")
		r.Kill()
		testbed.Persist(r.Bed, wire.UndoDiscard, wire.DiscardUndo{FolderRef: r.ref})
		r.equal("the checkout", r.state(), before)
		r.equal("what is staged", r.git("show", ":a"), "only ever staged")
		refused(r, wire.UndoDiscard, wire.DiscardUndo{FolderRef: r.ref}, "no such discard")

		// A deleted thread's copy goes at the next start, and another's stays.
		first := r.ref.ThreadRef
		gone := r.Home.State("discards", testbed.Call(r.Bed, wire.DiscardChanges, r.files("a")).ID+".tar")
		r.start(wire.NewThread{})
		kept := r.Home.State("discards", testbed.Call(r.Bed, wire.DiscardChanges, r.files("link")).ID+".tar")
		for _, archive := range []string{gone, kept} {
			r.must(os.Chtimes(archive, time.Time{}, time.Now().Add(-time.Hour)))
		}
		testbed.Call(r.Bed, wire.DeleteThread, wire.ThreadDeletion{ThreadRef: first})
		r.Kill()
		r.Start()
		r.Await("the sweep", func() bool { _, err := os.Stat(gone); return err != nil })
		testbed.Call(r.Bed, wire.UndoDiscard, wire.DiscardUndo{FolderRef: r.ref})
	}})
}

func TestStagingAndDiscarding(t *testing.T) {
	scenes(t, map[string]func(*rig){
		"stage": func(r *rig) {
			r.must(os.Rename(r.path("a"), r.path("z")))
			r.Write(r.dir, "*", "star\n", "src/b", "2\n", "src/c", "c\n")
			testbed.Call(r.Bed, wire.StageChanges, wire.Staging{FileChoice: r.files("*", "z")})
			r.lists(wire.ScopeUncommitted, "added * all", "modified src/b", "added src/c", "renamed z all")
			testbed.Call(r.Bed, wire.StageChanges, wire.Staging{FileChoice: r.files("src/")})
			testbed.Call(r.Bed, wire.StageChanges, wire.Staging{FileChoice: r.files("z", "*"), Unstage: true})
			r.Write(r.dir, "src/b", "3\n")
			r.lists(wire.ScopeUncommitted, "added *", "modified src/b part", "added src/c all", "renamed z")
			refused(r, wire.StageChanges, wire.Staging{FileChoice: r.files("sr")}, "no uncommitted change")
		},
		"before the first commit": func(r *rig) {
			r.git("checkout", "--quiet", "--orphan", "fresh")
			testbed.Call(r.Bed, wire.StageChanges, wire.Staging{FileChoice: r.files("a"), Unstage: true})
			testbed.Call(r.Bed, wire.DiscardChanges, r.files("src"))
			r.lists(wire.ScopeUncommitted, "added .gitignore all", "added a")
			r.next(wire.StepCommit)
			refused(r, wire.PushBranch, wire.PushOrder{FolderRef: r.ref}, "no commit yet")
		},
		"a lock": func(r *rig) {
			r.Write(r.dir, "a", "2\n", ".git/index.lock", "")
			r.next(wire.StepCommit)
			refused(r, wire.DiscardChanges, r.files(), "another git", ".git/index.lock")
			r.lists(wire.ScopeUncommitted, "modified a")
		},
		"newer work": func(r *rig) {
			r.Write(r.dir, "a", "first\n")
			first := r.state()
			testbed.Call(r.Bed, wire.DiscardChanges, r.files("a"))
			r.Write(r.dir, "a", "the second\n")
			second := r.state()
			refused(r, wire.UndoDiscard, wire.DiscardUndo{FolderRef: r.ref}, "a changed after")
			for _, want := range []string{first, second} {
				testbed.Call(r.Bed, wire.UndoDiscard, wire.DiscardUndo{FolderRef: r.ref, Force: true})
				r.equal("the checkout", r.state(), want)
			}
		},
		"an ignored file in the way": func(r *rig) {
			r.must(os.Remove(r.path("a")))
			r.Write(r.dir, "a/precious.log", "x\n")
			before := r.state()
			refused(r, wire.DiscardChanges, r.files(), "a/precious.log is in the way")
			r.equal("the checkout", r.state(), before)
		},
		"a folder became a link": func(r *rig) {
			r.Commit(r.dir, "lib/b", "lib\n")
			r.must(os.RemoveAll(r.path("src")))
			r.must(os.Symlink("lib", r.path("src")))
			testbed.Call(r.Bed, wire.DiscardChanges, r.files())
			r.Write(r.dir, "lib/b", "newer\n")
			testbed.Call(r.Bed, wire.UndoDiscard, wire.DiscardUndo{FolderRef: r.ref})
			r.lists(wire.ScopeUncommitted, "modified lib/b", "added src", "deleted src/b")
		},
		"any mess": func(r *rig) {
			random := rand.New(rand.NewPCG(4, 2))
			r.Commit(r.dir, "lib/b", "lib\n", "lib/x", "lib\n", "lib/y", "lib\n")
			clean := r.state()
			for range 8 {
				for range 6 {
					r.meddle(random)
				}
				if before := r.state(); before != clean {
					testbed.Call(r.Bed, wire.DiscardChanges, r.files())
					r.equal("the status after discarding "+before, r.git("status", "--porcelain"), "")
					testbed.Call(r.Bed, wire.UndoDiscard, wire.DiscardUndo{FolderRef: r.ref})
					r.equal("the checkout", r.state(), before)
				}
			}
		},
	})
}

// meddle puts a file, a link or nothing at one of a few paths that collide, and may stage it.
func (r *rig) meddle(random *rand.Rand) {
	name := []string{"a", "a/x", "src", "src/b", "src/b/y", "new"}[random.IntN(6)]
	for at, letter := range name {
		if info, err := os.Lstat(r.path(name[:at])); letter == '/' && err == nil && !info.IsDir() {
			r.must(os.Remove(r.path(name[:at])))
		}
	}
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o700))
	r.must(os.RemoveAll(r.path(name)))
	switch random.IntN(4) {
	case 0:
	case 1:
		r.must(os.Symlink(r.path("lib"), r.path(name)))
	default:
		r.Write(r.dir, name, strings.Repeat("line\n", random.IntN(9)))
	}
	if random.IntN(3) == 0 {
		r.git("add", "--all")
	}
}
