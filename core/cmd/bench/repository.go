package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"osmia/core/testbed"
)

const repositoryFiles = 50_000

// bigRepository is the folder that a run's benchmarks share, once the first has made it.
var bigRepository string

// sourcePath is where file i of the big repository is.
func sourcePath(i int) string {
	word := func(n int) string { return fileWords[n%len(fileWords)] }
	return filepath.Join("packages", word(i/10_000), word(i/500), word(i/25), fmt.Sprintf("%s_%d.ts", word(i), i%25))
}

// inRepository is inProfile with the big repository as the profile's folder, clean and with no other worktree.
func inRepository(ctx context.Context, run func(*testbed.Profile) ([]row, error)) ([]row, error) {
	return inProfile(func(p *testbed.Profile) ([]row, error) {
		if bigRepository == "" {
			if err := makeRepository(ctx, p); err != nil {
				return nil, errors.Join(err, removeRepository())
			}
		}
		p.Dir = bigRepository
		for _, line := range []string{"-c checkout.workers=0 reset --quiet --hard", "clean --quiet --force -d", "worktree prune"} {
			if _, err := p.RunGit(ctx, p.Dir, strings.Fields(line)...); err != nil {
				return nil, err
			}
		}
		return run(p)
	})
}

// makeRepository packs one commit of distinct files, about 1 KB each, and checks nothing out.
func makeRepository(ctx context.Context, p *testbed.Profile) (err error) {
	if bigRepository, err = os.MkdirTemp("", "osmia-bench"); err != nil {
		return err
	}
	if bigRepository, err = filepath.EvalSymlinks(bigRepository); err != nil {
		return err
	}
	if _, err := p.RunGit(ctx, bigRepository, "init", "--quiet", "--initial-branch=main"); err != nil {
		return err
	}
	stream := bytes.NewBufferString("commit refs/heads/main\ncommitter Bench <bench@example.com> 1700000000 +0000\ndata 5\nBegin\n")
	random := rand.New(rand.NewPCG(1, 2))
	for i := range repositoryFiles {
		var text []byte
		for range 10 + random.IntN(30) {
			text = fmt.Appendf(text, "export const %s%d = %d;\n", fileWords[random.IntN(len(fileWords))], random.IntN(1000), random.Uint32())
		}
		fmt.Fprintf(stream, "M 100644 inline %s\ndata %d\n%s\n", sourcePath(i), len(text), text)
	}
	command := exec.CommandContext(ctx, "git", "fast-import", "--quiet", "--depth=0")
	command.Dir, command.Env, command.Stdin, command.Stderr = bigRepository, p.Env, stream, os.Stderr
	return command.Run()
}

func removeRepository() error {
	dir := bigRepository
	bigRepository = ""
	return os.RemoveAll(dir)
}
