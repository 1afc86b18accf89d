package worktree_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/store"
	"osmia/core/testbed"
	"osmia/core/wire"
)

// rig is a daemon, and for each subtest a repository with one commit on trunk.
type rig struct {
	*testbed.Bed
	t    *testing.T
	repo string
}

func newRig(t *testing.T) rig {
	t.Helper()
	t.Parallel()
	bed := testbed.New(t)
	bed.Start()
	return rig{Bed: bed}.with(t)
}

func (r rig) with(t *testing.T) rig {
	t.Helper()
	r = rig{Bed: r.For(t), t: t, repo: filepath.Join(r.Dir, store.NewID(), "my café 店")}
	r.Commit(r.repo, "a.txt", "one\n", ".gitignore", ".env*\nignored/\n")
	return r
}

func (r rig) run(name string, test func(r rig)) {
	r.t.Run(name, func(t *testing.T) { test(r.with(t)) })
}

// start makes a thread with a worktree of the repository, or of the --dir among the flags.
func (r rig) start(flags ...string) *testbed.Thread {
	r.t.Helper()
	return r.thread(append([]string{"thread", "new", "--harness", "demo", "--permissions", "full", "--worktree", "--dir", r.repo}, flags...)...)
}

func (r rig) thread(args ...string) *testbed.Thread {
	r.t.Helper()
	var thread wire.Thread
	r.JSON(&thread, args...)
	return r.Drive(thread)
}

// reaches waits for a worktree's state.
func (r rig) reaches(thread *testbed.Thread, state wire.WorktreeState) *wire.Worktree {
	r.t.Helper()
	return thread.Until("the worktree to be "+string(state), func(e wire.Event) bool {
		return e.Thread != nil && e.ID == thread.ID && e.Thread.Worktree.State == state
	}).Thread.Worktree
}

func (r rig) refuses(want string, args ...string) {
	r.t.Helper()
	if _, err := r.Output(r.t.Context(), args...); err == nil || !strings.Contains(err.Error(), want) {
		r.t.Fatalf("osmia %q gave %v; want an error with %q", args, err, want)
	}
}

func (r rig) same(what string, got, want any) {
	r.t.Helper()
	if got != want {
		r.t.Fatalf("%s is %#v; want %#v", what, got, want)
	}
}

const absent = "(absent)"

func read(parts ...string) string {
	data, err := os.ReadFile(filepath.Join(parts...))
	if err != nil {
		return absent
	}
	return string(data)
}

// has checks files, given as a path and its text in turn.
func (r rig) has(dir string, files ...string) {
	r.t.Helper()
	for i := 0; i < len(files); i += 2 {
		r.same(files[i], read(dir, files[i]), files[i+1])
	}
}

func (r rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) configure(config map[string]any) {
	r.Write(r.repo, ".osmia.json", string(store.Encode(config)))
}

func (r rig) scripts(scripts map[string]any) { r.configure(map[string]any{"scripts": scripts}) }

func (r rig) executable(path, script string) {
	r.Write(r.repo, path, "#!/bin/sh\n"+script+"\n")
	r.must(os.Chmod(filepath.Join(r.repo, path), 0o755))
}

// leftovers names what Osmia has made of the repository.
func (r rig) leftovers() string {
	entries, _ := filepath.Glob(filepath.Join(r.repo, ".git", "worktrees", "my-*"))
	folders, _ := filepath.Glob(r.Home.Work("worktrees", "*", ".git"))
	for _, link := range folders {
		if strings.Contains(read(link), r.repo) {
			entries = append(entries, link)
		}
	}
	return strings.Join(entries, " ") + r.Git(r.repo, "for-each-ref", "refs/heads/osmia/*")
}
