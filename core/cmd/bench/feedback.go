package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"osmia/core/testbed"
	"osmia/core/testbed/hub"
)

const feedbackRounds = 5

// addressFeedback times the whole command, up to the queued prompt. Each round has a pull request of its own on both sides.
func addressFeedback(ctx context.Context) ([]row, error) {
	return inProfile(func(p *testbed.Profile) (rows []row, err error) {
		h, err := hub.Start(false)
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, h.Close()) }()
		var files []string
		for i := range 2000 {
			files = append(files, sourcePath(i), fmt.Sprintln("file", i))
		}
		repo, clone := h.Repo("acme/shop", files...), filepath.Join(p.Dir, "shop")
		repo.Clone(clone)
		for i := range 2 * feedbackRounds {
			branch := fmt.Sprint("change-", i)
			repo.Commit(branch, "notes.txt", branch)
			repo.Open(hub.Viewer, branch, "Change the notes", "").Check("test", "failure", "")
		}
		if err := errors.Join(h.Furnish(p.User), osmia(ctx, p, "project", "add", clone)()); err != nil {
			return nil, err
		}
		number := 0
		medians, err := takeTurns(0, feedbackRounds,
			timed(func() error {
				number++
				return osmia(ctx, p, "pr", "address", fmt.Sprint("acme/shop#", number), "--harness", "demo")()
			}),
			timed(func() error {
				number++
				branch := fmt.Sprint("plain-", number)
				_, err := p.RunGit(ctx, clone, "fetch", "--quiet", "origin", fmt.Sprintf("refs/pull/%d/head:%s", number, branch))
				if err == nil {
					_, err = p.RunGit(ctx, clone, "worktree", "add", "--quiet", filepath.Join(p.User, branch), branch)
				}
				return err
			}))
		if err != nil {
			return nil, err
		}
		return []row{{
			what: "a feedback thread, 2,000 files", ours: medians[0], baseline: medians[1], unit: "ms", against: "git fetch, worktree add",
			target: "under 500 ms more", met: medians[0] < medians[1]+500,
		}}, nil
	})
}
