package demo

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed sample
var sample embed.FS

// What the scenes know about the sample.
const (
	sampleSource = "slug.sh"
	sampleMark   = "Osmia's demo"
	beforeFix    = `+/-/g'`
	afterFix     = `+/-/g; s/^-//; s/-$//'`
)

// CreateSample makes dir a small git repository for the agent to work on. It overwrites nothing.
func CreateSample(ctx context.Context, dir string) error {
	files, err := fs.Sub(sample, "sample")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return fmt.Errorf("creating the sample repository: %w", err)
	}
	for _, program := range []string{sampleSource, "test.sh"} {
		if err := os.Chmod(filepath.Join(dir, program), 0o700); err != nil {
			return err
		}
	}
	for _, arguments := range [][]string{
		{"init", "--initial-branch=main"},
		{"add", "."},
		{"-c", "user.name=Osmia demo", "-c", "user.email=demo@osmia.invalid", "commit", "--message=Add slug.sh and its tests"},
	} {
		git := exec.CommandContext(ctx, "git", arguments...)
		// The user's own hooks and signing have no business in a throwaway repository.
		git.Dir, git.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
		if output, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("git could not create the sample repository (%w: %s); check that git 2.28 or later is installed", err, output)
		}
	}
	return nil
}
