package forecast

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/git"
	"osmia/core/testbed"
	"osmia/core/wire"
)

// rig is a real repository with threads in it, and a forecaster whose every run of git is noted.
type rig struct {
	*testbed.Bed
	t          *testing.T
	forecaster *Forecaster
	threads    []wire.Thread
	// source is the repository's own checkout, on trunk.
	source, trace string
}

func newRig(t *testing.T, files ...string) *rig {
	t.Parallel()
	r := &rig{Bed: testbed.New(t), t: t}
	r.source, r.trace = filepath.Join(r.Dir, `the "répo": 1`), filepath.Join(r.Dir, "trace")
	r.Commit(r.source, files...)
	r.forecaster = New(r.Home, git.Git{Environ: func(context.Context) ([]string, error) {
		return slices.Concat(r.Env, []string{"GIT_TRACE=" + r.trace}), nil
	}})
	return r
}

// branch adds a thread in a new worktree of trunk, and returns its folder.
func (r *rig) branch(name string) string {
	dir := filepath.Join(r.Dir, name)
	r.Git(r.source, "worktree", "add", "--quiet", "-b", name, dir, "trunk")
	r.threads = append(r.threads, wire.Thread{ID: name, Title: name, Dir: dir, Worktree: &wire.Worktree{Source: r.source, Base: "trunk"}})
	return dir
}

// try runs a git that may stop on conflicts.
func (r *rig) try(dir string, args ...string) bool {
	_, err := r.RunGit(r.t.Context(), dir, args...)
	return err == nil
}

func (r *rig) shell(dir, script string) {
	r.t.Helper()
	command := exec.Command("/bin/sh", "-ec", script)
	command.Dir, command.Env = dir, r.Env
	if output, err := command.CombinedOutput(); err != nil {
		r.t.Fatalf("%s: %v: %s", script, err, output)
	}
}

func (r *rig) ask(query wire.ForecastQuery) wire.Forecast {
	r.t.Helper()
	forecast, err := r.forecaster.Forecast(r.t.Context(), r.threads, query)
	if err != nil {
		r.t.Fatal(err)
	}
	return forecast
}

// told is a forecast in short: "a/b: files" for a conflict, and "a? reason" for a thread that was not checked.
func (r *rig) told(query wire.ForecastQuery) (lines []string) {
	r.t.Helper()
	forecast := r.ask(query)
	for _, c := range forecast.Conflicts {
		lines = append(lines, fmt.Sprintf("%s/%s%s: %s", c.Thread, c.With, c.Base, strings.Join(c.Files, ", ")))
	}
	for _, u := range forecast.Unchecked {
		lines = append(lines, u.Thread+"? "+u.Reason)
	}
	return slices.Sorted(slices.Values(lines))
}

func (r *rig) expect(want ...string) {
	r.t.Helper()
	if got := r.told(wire.ForecastQuery{}); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		r.t.Fatalf("the forecast is %q, want %q", got, want)
	}
}

// ran counts the forecaster's runs of a git command since the last count.
func (r *rig) ran(commands ...string) (counts []int) {
	trace, _ := os.ReadFile(r.trace)
	_ = os.Remove(r.trace)
	for _, command := range commands {
		counts = append(counts, strings.Count(string(trace), "built-in: git "+command+" "))
	}
	return counts
}

// gitFiles is everything in the repository's git directory.
func (r *rig) gitFiles() map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(filepath.Join(r.source, ".git"), func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		r.t.Fatal(err)
	}
	return files
}

// lines is a file long enough for edits at its two ends to merge.
func lines(first, last string) string { return first + "\n2\n3\n4\n5\n6\n7\n" + last + "\n" }
