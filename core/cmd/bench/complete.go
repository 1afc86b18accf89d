package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

const fileCount = 200_000

var fileWords = strings.Fields("account billing cache client config editor gateway handler index layout message network parser render search session storage theme update widget")

// fileCompletion types two paths a letter at a time, and takes the slowest keystroke.
func fileCompletion(ctx context.Context) ([]row, error) {
	return inProfile(func(p *testbed.Profile) ([]row, error) {
		shell := func(line string) error {
			command := exec.CommandContext(ctx, "/bin/sh", "-c", line)
			command.Dir, command.Env = p.Dir, p.Env
			return command.Run()
		}
		if err := errors.Join(makeFiles(p.Dir), shell("git init --quiet && git add .")); err != nil {
			return nil, err
		}
		c, err := newChat(ctx, p, "demo")
		if err != nil {
			return nil, err
		}
		medians, err := interleave(10, func() (slowest float64, err error) {
			for _, typed := range []string{"session_parser", "srcrendwidg"} {
				for length := 1; length <= len(typed) && err == nil; length++ {
					var took float64
					took, err = timed(func() error { return c.complete(ctx, typed[:length]) })()
					slowest = max(slowest, took)
				}
			}
			return slowest, err
		}, timed(func() error { return shell("git ls-files | grep -ic session_parser") }))
		if err != nil {
			return nil, err
		}
		return []row{{
			what: "@ over 200,000 files, slowest key", ours: medians[0], baseline: medians[1], unit: "ms", against: "ls-files | grep",
			target: "within 50 ms", met: medians[0] <= 50,
		}}, nil
	})
}

func (c chat) complete(ctx context.Context, typed string) error {
	matches, err := client.Call(ctx, c.Client, wire.CompleteFile, wire.FileQuery{Place: wire.Place{Thread: c.target.Thread}, Query: typed})
	if err == nil && len(matches) == 0 {
		err = fmt.Errorf("%q matched no file", typed)
	}
	return err
}

func makeFiles(root string) error {
	word := func(n int) string { return fileWords[n%len(fileWords)] }
	for i := range fileCount {
		dir := filepath.Join(root, "packages", word(i/10_000), "src", word(i/500), word(i/100))
		if i%100 == 0 {
			if err := os.MkdirAll(dir, 0o700); err != nil {
				return err
			}
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s_%s_%d.ts", word(i), word(i/20), i%100)), nil, 0o600); err != nil {
			return err
		}
	}
	return nil
}
