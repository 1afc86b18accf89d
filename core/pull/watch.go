package pull

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"osmia/core/github"
	"osmia/core/wire"
)

const (
	// calm is the least time between two readings of the store, however busy it is.
	calm = time.Second
	// recently is how long after a turn its folders are taken to be on its branches. It covers a restart.
	recently    = 10 * time.Minute
	looksAtOnce = 4
)

// Run keeps linked pull requests fresh, and finds a thread's when it starts or ends a turn.
// With nothing linked it sets no timer.
func (p *Pulls) Run(ctx context.Context) {
	_ = os.RemoveAll(p.uploads())
	var searched map[string]int64
	for {
		committed := p.Engine.Store.Commits.Next()
		searched = p.searchBranches(ctx, searched)
		var alarm <-chan time.Time
		if next := p.lookAtDue(ctx); !next.IsZero() {
			// A timer stands still while the machine sleeps.
			alarm = time.After(min(time.Until(next), time.Minute))
		}
		select {
		case <-ctx.Done():
		case <-committed:
		case <-alarm:
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(calm):
		}
	}
}

// searchBranches takes and returns the time of each recent thread's last activity that has been dealt with.
func (p *Pulls) searchBranches(ctx context.Context, before map[string]int64) map[string]int64 {
	rows, err := p.Engine.Store.RestingThreads(ctx, time.Now().Add(-recently).UnixMilli())
	if err != nil {
		return before
	}
	searched := make(map[string]int64, len(rows))
	for _, row := range rows {
		if searched[row.ID] = row.Active; before[row.ID] == row.Active {
			continue
		}
		thread, err := p.Engine.Thread(ctx, row.ID)
		if err == nil {
			err = p.discover(ctx, thread)
		}
		if err != nil && ctx.Err() == nil {
			slog.Debug("finding a thread's pull request", "thread", row.ID, "error", err)
		}
	}
	return searched
}

// lookAtDue returns when the next look is due, or zero if nothing is linked.
func (p *Pulls) lookAtDue(ctx context.Context) (next time.Time) {
	urls, _ := p.Engine.Store.WatchedPulls(ctx)
	var looks errgroup.Group
	looks.SetLimit(looksAtOnce)
	for _, url := range urls {
		if !time.Now().Before(p.dueAt(url)) {
			looks.Go(func() error { p.refresh(ctx, url); return nil })
		}
	}
	_ = looks.Wait()
	for _, url := range urls {
		if due := cmp.Or(p.dueAt(url), time.Now()); next.IsZero() || due.Before(next) {
			next = due
		}
	}
	return next
}

func (p *Pulls) dueAt(url string) time.Time {
	stored, _ := p.due.Load(url)
	due, _ := stored.(time.Time)
	return due
}

// pause is how long after a look the next one comes. Looks are free while nothing is new, but GitHub limits their pace too.
func pause(last wire.LinkedPull, quiet time.Duration, err error) time.Duration {
	if limit, ok := errors.AsType[*github.RateLimitError](err); ok {
		return time.Until(limit.Reset)
	}
	switch {
	case outOfReach(err):
		return time.Minute
	case last.State != wire.PullOpen:
		return time.Hour
	case err != nil || quiet > 24*time.Hour:
		return 10 * time.Minute
	case last.Checks == wire.CheckPending:
		return 30 * time.Second
	default:
		return time.Minute
	}
}
