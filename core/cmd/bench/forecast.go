package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

const forecastThreads = 10

// forecastCost has ten threads with uncommitted work, of which one has just changed a file that another has too.
func forecastCost(ctx context.Context) ([]row, error) {
	return inRepository(ctx, func(p *testbed.Profile) ([]row, error) {
		dirs, err := makeBusyWorktrees(ctx, p)
		if err != nil {
			return nil, err
		}
		edits := 0
		forecast := func(lazy bool) error {
			got, err := client.Call(ctx, p.Client, wire.GetForecast, wire.ForecastQuery{Lazy: lazy})
			if err == nil && len(got.Conflicts) != 2 {
				err = fmt.Errorf("the forecast is %+v", got)
			}
			return err
		}
		medians, err := interleave(3, timed(func() error {
			edits++
			if err := os.WriteFile(filepath.Join(dirs[0], sourcePath(1)), fmt.Append(nil, edits), 0o644); err != nil {
				return err
			}
			return forecast(false)
		}), timed(func() error { return forecast(true) }), timed(func() (err error) {
			for i := 0; err == nil && i < len(dirs); i++ {
				_, err = p.RunGit(ctx, dirs[i], "status", "--porcelain")
			}
			return err
		}))
		if err != nil {
			return nil, err
		}
		full, poll, statuses := medians[0], medians[1], medians[2]
		return []row{
			{what: "10 threads, full scan after an edit", ours: full, baseline: statuses, unit: "ms", against: "10 git status", target: "within 1.5x", met: full <= 1.5*statuses},
			{what: "10 idle threads, the page's poll", ours: poll, baseline: statuses, unit: "ms", against: "10 git status", target: "10x faster", met: poll*10 <= statuses},
		}, nil
	})
}

func makeBusyWorktrees(ctx context.Context, p *testbed.Profile) (dirs []string, err error) {
	if err := osmia(ctx, p, "daemon", "start")(); err != nil {
		return nil, err
	}
	for i := range forecastThreads {
		thread, err := client.Call(ctx, p.Client, wire.CreateThread, wire.NewThread{Dir: p.Dir, Worktree: true, Harness: "demo"})
		if err == nil {
			err = os.WriteFile(filepath.Join(thread.Dir, sourcePath(i)), []byte(thread.ID), 0o644)
		}
		if err != nil {
			return nil, err
		}
		dirs = append(dirs, thread.Dir)
	}
	return dirs, nil
}
