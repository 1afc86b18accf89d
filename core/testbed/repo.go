package testbed

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// gitConfig is the scratch user's. Its default branch is deliberately not main.
const gitConfig = "[user]\n\tname = Test\n\temail = test@example.com\n[init]\n\tdefaultBranch = trunk\n"

// RunGit runs git in dir as the scratch user, and returns its output trimmed.
func (p *Profile) RunGit(ctx context.Context, dir string, args ...string) (string, error) {
	var stderr strings.Builder
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir, command.Env, command.Stderr = dir, p.Env, &stderr
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, stderr.String())
	}
	return strings.TrimSpace(string(output)), err
}

// Git runs git in dir, which must succeed.
func (b *Bed) Git(dir string, args ...string) string {
	b.t.Helper()
	output, err := b.RunGit(b.t.Context(), dir, args...)
	b.must(err)
	return output
}

// Write puts files, given as a path and its text in turn, under dir.
func (b *Bed) Write(dir string, files ...string) {
	b.t.Helper()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		b.must(os.MkdirAll(filepath.Dir(path), 0o700))
		b.must(os.WriteFile(path, []byte(files[i+1]), 0o644))
	}
}

// Commit writes files as Write does and commits everything in dir, which becomes a repository if it is none.
func (b *Bed) Commit(dir string, files ...string) {
	b.t.Helper()
	b.Write(dir, files...)
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
		b.Git(dir, "init", "--quiet")
	}
	b.Git(dir, "add", "--all")
	b.Git(dir, "commit", "--quiet", "--allow-empty", "--message", "Change files")
}
