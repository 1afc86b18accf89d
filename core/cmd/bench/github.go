package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"osmia/core/github"
	"osmia/core/platform"
	"osmia/core/testbed/hub"
	"osmia/core/wire"
)

const hugePullFiles = 5000

// hugePull prepares the diff of a pull request that GitHub refuses to serve, with nothing cached.
func hugePull(ctx context.Context) (_ []row, err error) {
	h, err := hub.Start(false)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, h.Close()) }()
	id := openHugePull(h)
	afresh := func(work func(dir string) error) sampler {
		return timed(func() error {
			dir, err := os.MkdirTemp(h.Home(), "round")
			if err != nil {
				return err
			}
			return work(dir)
		})
	}
	medians, err := interleave(5,
		afresh(func(dir string) error { return prepareDiff(ctx, github.New(platform.Home(dir), h.Git()), id) }),
		afresh(func(dir string) error { return fetchAndDiff(ctx, h, id, dir) }))
	if err != nil {
		return nil, err
	}
	ours, bare := medians[0], medians[1]
	return []row{{what: "the diff of a 5,000-file pull request", ours: ours, baseline: bare, unit: "ms", against: "git fetch, diff", target: "within 1.5x", met: ours <= 1.5*bare}}, nil
}

func openHugePull(h *hub.Hub) wire.PullID {
	var before, after []string
	for i := range hugePullFiles {
		text := strings.Repeat(fmt.Sprintln("a line of file", i), 40)
		before, after = append(before, sourcePath(i), text), append(after, sourcePath(i), text+"one more\n")
	}
	repo := h.Repo("acme/huge", before...)
	repo.Commit("wide", after...)
	return repo.Open(hub.Viewer, "wide", "Change every file", "").ID
}

func prepareDiff(ctx context.Context, client *github.Client, id wire.PullID) error {
	pull, err := client.Pull(ctx, id)
	if err != nil {
		return err
	}
	diff, err := client.Diff(ctx, pull)
	if err == nil && len(diff.Patches) != hugePullFiles {
		err = fmt.Errorf("the diff has %d files", len(diff.Patches))
	}
	return err
}

func fetchAndDiff(ctx context.Context, h *hub.Hub, id wire.PullID, dir string) error {
	repo, err := h.Git().At(ctx, dir)
	for _, args := range [][]string{{"init", "--bare"}, {"fetch", id.Repo.URL() + ".git", hub.Trunk + ":base", "refs/pull/1/head:head"}, {"diff", "base...head"}} {
		if err == nil {
			err = repo.Pipe(ctx, nil, io.Discard, args...)
		}
	}
	return err
}
