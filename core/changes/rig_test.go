package changes_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

// rig is a thread in a repository of its own. The rigs of one test share a daemon.
type rig struct {
	*testbed.Bed
	t      *testing.T
	thread *testbed.Thread
	ref    wire.FolderRef
	// source is the repository, and dir where the thread works.
	source, dir string
}

func scenes(t *testing.T, all map[string]func(*rig)) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Start()
	for name, scene := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scene(newRig(t, bed, name))
		})
	}
}

func newRig(t *testing.T, bed *testbed.Bed, name string) *rig {
	r := &rig{Bed: bed.For(t), t: t, source: filepath.Join(bed.Dir, name, "café")}
	r.Commit(r.source, "a", "a\n", "src/b", "b\n", ".gitignore", "*.log\n")
	r.start(wire.NewThread{})
	return r
}

// start moves the rig to a new thread.
func (r *rig) start(in wire.NewThread) {
	r.t.Helper()
	in.Title, in.Permissions = "Fix the cart", wire.ModeFull
	if in.Dir == "" {
		in.Dir = r.source
	}
	if in.Harness == "" {
		in.Harness = "demo"
	}
	r.thread = r.Drive(testbed.Call(r.Bed, wire.CreateThread, in))
	r.Await("the worktree", func() bool { return !in.Worktree || r.thread.Now().Worktree.State == wire.WorktreeReady })
	r.ref, r.dir = wire.FolderRef{ThreadRef: wire.ThreadRef{Thread: r.thread.ID}}, r.thread.Dir
}

func (r *rig) git(args ...string) string {
	r.t.Helper()
	return r.Git(r.dir, args...)
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

func (r *rig) script(path, body string) {
	r.t.Helper()
	r.Write(filepath.Dir(path), filepath.Base(path), "#!/bin/sh\n"+body+"\n")
	r.must(os.Chmod(path, 0o755))
}

// remote gives the repository a bare origin that has its trunk.
func (r *rig) remote() string {
	bare := r.source + ".git"
	r.Git(r.source, "clone", "--quiet", "--bare", ".", bare)
	r.Git(r.source, "remote", "add", "origin", bare)
	r.Git(r.source, "push", "--quiet", "--set-upstream", "origin", "trunk")
	return bare
}

func (r *rig) equal(what string, got, want any) {
	r.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.t.Fatalf("%s is\n%v, want\n%v", what, got, want)
	}
}

func (r *rig) mentions(text string, phrases ...string) {
	r.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			r.t.Fatalf("%q is missing from\n%s", phrase, text)
		}
	}
}

func refused[In, Out any](r *rig, op wire.Op[In, Out], in In, phrases ...string) {
	r.t.Helper()
	_, err := client.Call(r.t.Context(), r.Client, op, in)
	if err == nil || wire.Is(err, wire.Internal) {
		r.t.Fatalf("%s gave %v, want a refusal", op.Name, err)
	}
	r.mentions(err.Error(), phrases...)
}

func (r *rig) next(want wire.NextStep) wire.RepoStanding {
	r.t.Helper()
	standing := testbed.Call(r.Bed, wire.GetStanding, r.ref)
	if standing.Next != want {
		r.t.Fatalf("the next step is not %s in %+v", want, standing)
	}
	return standing
}

// lists checks a scope's files, each as "STATUS PATH [STAGED]".
func (r *rig) lists(scope wire.DiffScope, want ...string) {
	r.t.Helper()
	var got []string
	for _, file := range testbed.Call(r.Bed, wire.ListChanges, wire.DiffQuery{FolderRef: r.ref, Scope: scope}).Files {
		got = append(got, strings.TrimSpace(fmt.Sprint(file.Status, " ", file.Path, " ", file.Staged)))
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("the %s changes are %q, want %q", scope, got, want)
	}
}

func (r *rig) files(paths ...string) wire.FileChoice {
	return wire.FileChoice{FolderRef: r.ref, Paths: paths, All: len(paths) == 0}
}

// state is the index, and every file with its mode and its bytes.
func (r *rig) state() string {
	r.t.Helper()
	state := r.git("ls-files", "--stage")
	r.must(filepath.WalkDir(r.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" {
			return fs.SkipDir
		}
		if info, _ := entry.Info(); !entry.IsDir() {
			content, _ := os.ReadFile(path)
			target, _ := os.Readlink(path)
			state += fmt.Sprintf("\n%q %v %d %.40q %s", strings.TrimPrefix(path, r.dir), info.Mode(), len(content), content, target)
		}
		return nil
	}))
	return state
}
