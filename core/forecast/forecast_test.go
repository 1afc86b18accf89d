package forecast

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"osmia/core/wire"
)

func TestOnlyOverlappingWorkConflicts(t *testing.T) {
	r := newRig(t, "naïve file.txt", lines("1", "8"), ".gitignore", "*.log\n")
	a, b := r.branch("a"), r.branch("b")
	r.expect()
	r.Write(a, "naïve file.txt", lines("a", "8"), "same", "x", "out.log", "a")
	r.Commit(b, "naïve file.txt", lines("1", "b"), "same", "x", "out.log", "b")
	r.expect()
	r.Write(a, "-new", "a")
	r.Write(b, "-new", "b", "naïve file.txt", lines("b", "b"))
	r.expect("a/b: -new, naïve file.txt", "b/a: -new, naïve file.txt")
	if got := r.told(wire.ForecastQuery{Thread: "b"}); !slices.Equal(got, []string{"b/a: -new, naïve file.txt"}) {
		t.Fatalf("b's forecast is %q", got)
	}
	r.threads[0].Contest, r.threads[1].Contest = "same", "same"
	r.expect()
}

func TestAThreadBehindItsBaseIsNotBlamedOnNewerThreads(t *testing.T) {
	r := newRig(t, "f", lines("1", "8"))
	r.Write(r.branch("old"), "f", lines("old", "8"))
	r.Commit(r.source, "f", lines("trunk", "8"))
	fresh := r.branch("new")
	r.Write(fresh, "other", "x")
	r.threads = append(r.threads, wire.Thread{ID: "local", Dir: r.source})
	r.expect("old/trunk: f")
	r.Write(fresh, "f", lines("new", "8"))
	r.expect("old/trunk: f", "old/new: f", "new/old: f")
}

func TestTheBaseIsAsLastFetchedOrElseTheDefault(t *testing.T) {
	r := newRig(t, "f", "1")
	r.Write(r.branch("a"), "f", "a")
	r.Commit(r.source, "f", "theirs")
	r.shell(r.source, "git update-ref refs/remotes/origin/trunk HEAD; git reset --hard HEAD~")
	r.expect("a/origin/trunk: f")
	r.Git(r.source, "branch", "release")
	r.threads[0].Worktree.Base = "release"
	r.expect()
	r.Git(r.source, "branch", "--delete", "release")
	r.expect("a/origin/trunk: f")
}

func TestThreadsInOneFolderShareAForecast(t *testing.T) {
	r := newRig(t, "sub/f", "1")
	r.threads = []wire.Thread{{ID: "one", Dir: r.source}, {ID: "two", Dir: filepath.Join(r.source, "sub")}, {ID: "plain", Dir: r.User}}
	r.Write(r.source, "sub/f", "local")
	r.expect()
	r.Write(r.branch("a"), "sub/f", "a")
	r.expect("one/a: sub/f", "two/a: sub/f", "a/one: sub/f")
}

func TestTheRepositoryIsOnlyRead(t *testing.T) {
	r := newRig(t, "f", "1\n", "kept", "1\n", ".gitattributes", "f merge=noisy\nkept merge=ours\n")
	r.shell(r.source, `git config core.splitIndex true; git config merge.ours.driver true; git config merge.noisy.driver 'touch "$HOME/ran"'`)
	a, b := r.branch("a"), r.branch("b")
	r.Write(a, "f", "a\n", "kept", "a\n", "new", "a")
	r.Write(b, "f", "b\n", "kept", "b\n")
	r.shell(r.source, `hook=.git/hooks/post-index-change; printf '#!/bin/sh\ntouch "$HOME/ran"' >$hook; chmod +x $hook`)
	before := r.gitFiles()
	r.expect("a/b: f", "b/a: f")
	if !maps.Equal(before, r.gitFiles()) {
		t.Error("the git directory changed")
	}
	if _, err := os.Stat(filepath.Join(r.User, "ran")); err == nil {
		t.Error("a hook or a merge driver ran")
	}
	r.threads = nil
	r.expect()
	if left, _ := os.ReadDir(r.Home.State("forecast")); len(left) > 0 {
		t.Errorf("with no thread, the scratch folder holds %v", left)
	}
}

func TestLargeFileStorageGainsNothing(t *testing.T) {
	r := newRig(t, "f", "1")
	if !r.try(r.source, "lfs", "install", "--local", "--skip-repo") {
		t.Skip("git-lfs is not installed")
	}
	r.Commit(r.source, ".gitattributes", "*.bin filter=lfs diff=lfs merge=lfs -text\n", "art.bin", "1")
	a, b := r.branch("a"), r.branch("b")
	r.Write(a, "art.bin", "a")
	r.Write(b, "art.bin", "b")
	before := r.gitFiles()
	r.expect("a/b: art.bin", "b/a: art.bin")
	if !maps.Equal(before, r.gitFiles()) {
		t.Error("the git directory changed")
	}
}

func TestSubmodulesMovedApartConflict(t *testing.T) {
	r := newRig(t, "f", "1")
	library := filepath.Join(r.Dir, "library")
	r.Commit(library, "f", "1")
	r.Git(r.source, "-c", "protocol.file.allow=always", "submodule", "add", library)
	r.Commit(r.source)
	for _, dir := range []string{r.branch("a"), r.branch("b")} {
		r.Git(dir, "-c", "protocol.file.allow=always", "submodule", "update", "--init")
		r.Write(dir, "library/f", dir)
	}
	r.expect()
	for _, thread := range r.threads {
		r.Commit(filepath.Join(thread.Dir, "library"))
	}
	r.expect("a/b: library", "b/a: library")
}

func TestOnlyWhatChangedIsMergedAgain(t *testing.T) {
	r := newRig(t, "f", "1")
	edit := func(name, text string) {
		r.shell(filepath.Join(r.Dir, name), fmt.Sprintf("echo %s >%s.txt; touch -t 202001010000 *.txt", text, name))
	}
	for _, name := range []string{"a", "b", "c", "d"} {
		r.branch(name)
		edit(name, "first")
	}
	costs := func(lazy bool, want ...int) {
		t.Helper()
		r.ask(wire.ForecastQuery{Lazy: lazy})
		if got := r.ran("status", "commit-tree", "merge-tree"); !slices.Equal(got, want) {
			t.Fatalf("it made %v scans, commits and merges, want %v", got, want)
		}
	}
	costs(false, 4, 4, 10)
	slices.Reverse(r.threads)
	costs(false, 4, 0, 0)
	costs(true, 0, 0, 0)
	edit("d", "second")
	r.threads[0].State = wire.NeedsYou
	costs(true, 1, 1, 4)
	if err := os.RemoveAll(r.Home.State("forecast")); err != nil {
		t.Fatal(err)
	}
	costs(true, 4, 4, 10)
}

func TestAThreadThatCannotBeCheckedSaysWhy(t *testing.T) {
	r := newRig(t, "f", "1\n")
	a := r.branch("a")
	r.Commit(a, "f", "a\n")
	r.Commit(r.source, "f", "trunk\n")
	r.try(a, "rebase", "trunk")
	r.expect("a? it is in the middle of a rebase; finish or abort that")
	r.Git(a, "rebase", "--abort")
	r.try(a, "merge", "trunk")
	r.expect("a? it has unresolved conflicts; resolve or abort them")
	r.shell(a, "echo both >f")
	r.expect()
	r.shell(a, "git add f")
	r.expect()
	r.shell(a, "git merge --abort; git checkout -q --orphan alone; git commit -qm Alone")
	r.expect("a? " + errUnrelated.Error())
	r.shell(r.Dir, "rm -r a")
	r.expect("a? its worktree is missing")
}

func TestOddFiles(t *testing.T) {
	r := newRig(t, "dir/x", lines("x", "x"), "dir/y", lines("y", "y"))
	a, b := r.branch("a"), r.branch("b")
	for _, dir := range []string{a, b} {
		r.shell(dir, "git init -q nested; mkfifo pipe; pwd >huge; dd if=/dev/null of=huge bs=1048576 seek=11")
	}
	r.expect()
	r.shell(a, "mkdir p q; mv dir/x p; mv dir/y q; rmdir dir")
	r.Write(b, "dir/z", "z")
	r.expect("a/b: dir", "b/a: dir")
	r.shell(b, "rm dir/z")
	for _, dir := range []string{a, b} {
		r.shell(dir, "for i in $(seq 101); do pwd >$i; done")
	}
	if clash := r.ask(wire.ForecastQuery{}).Conflicts[0]; clash.Count != 101 || len(clash.Files) != wire.MaxClashFiles {
		t.Fatalf("it names %d of %d files", len(clash.Files), clash.Count)
	}
}

func FuzzConflicted(f *testing.F) {
	f.Add("tree\x00\x001\x00dir\x00CONFLICT (directory rename split)\x00why\x00")
	f.Add("tree\x00f~a\x00f\x00\x009\x00f\x00")
	f.Fuzz(func(t *testing.T, output string) {
		if files := conflicted(output, "a", "b"); !slices.IsSorted(files) {
			t.Fatalf("%q is out of order", files)
		}
	})
}
