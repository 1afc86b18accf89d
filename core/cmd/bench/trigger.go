package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

const watchedFiles = 4900

// idleWatch compares a daemon with itself, before and after it watches nearly as many files as one trigger may.
func idleWatch(ctx context.Context) ([]row, error) {
	return inProfile(func(p *testbed.Profile) ([]row, error) {
		for i := range watchedFiles {
			path := filepath.Join(p.Dir, fmt.Sprint(i%50), fmt.Sprint(i))
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(path), 0o600)); err != nil {
				return nil, err
			}
		}
		if _, err := p.Output(ctx, "thread", "new", "--harness", "demo", "--title", "watcher"); err != nil {
			return nil, err
		}
		without, err := idleMillis(ctx, p)
		if err != nil {
			return nil, err
		}
		if _, err := p.Output(ctx, "schedule", "add", "watcher", "--watch", p.Dir, "Look"); err != nil {
			return nil, err
		}
		with, err := idleMillis(ctx, p)
		return []row{{
			what: fmt.Sprintf("Watching %d files: CPU in %v", watchedFiles, idleTime), ours: with, baseline: without, unit: "ms", against: "no trigger",
			target: fmt.Sprintf("the same, to a tick of %d ms", cpuTick), met: with-without < 1.5*cpuTick,
		}}, err
	})
}

func idleMillis(ctx context.Context, p *testbed.Profile) (float64, error) {
	status, err := client.Call(ctx, p.Client, wire.GetStatus, wire.None{})
	if err != nil {
		return 0, err
	}
	before, err := usageAfter(ctx, 3*time.Second, status.PID)
	if err != nil {
		return 0, err
	}
	after, err := usageAfter(ctx, idleTime, status.PID)
	if err != nil {
		return 0, err
	}
	return after[0].millis - before[0].millis, nil
}
