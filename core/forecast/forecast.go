// Package forecast finds the conflicts that live threads are heading for, by merging their work
// out of sight. It runs git only when asked, and writes only to a scratch folder of its own.
package forecast

import (
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"osmia/core/git"
	"osmia/core/platform"
	"osmia/core/wire"
)

const (
	// looksAtOnce is how many checkouts are scanned at a time.
	looksAtOnce = 3
	// stepLimit keeps one stuck folder or merge from holding up the rest.
	stepLimit = 30 * time.Second
)

// Forecaster remembers what it has seen and merged. Losing that costs only time.
type Forecaster struct {
	home platform.Home
	git  git.Git

	// turn is held for a whole forecast, and guards the fields below.
	turn chan struct{}
	// checkouts is by top folder, and repositories by git directory.
	checkouts    map[string]*checkout
	repositories map[string]*repository
}

// New makes the one forecaster of a data folder.
func New(home platform.Home, system git.Git) *Forecaster {
	return &Forecaster{home: home, git: system, turn: make(chan struct{}, 1)}
}

// Forecast covers live threads, given the most recently active first. The query's thread is an id.
func (f *Forecaster) Forecast(ctx context.Context, threads []wire.Thread, query wire.ForecastQuery) (wire.Forecast, error) {
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return wire.Forecast{}, ctx.Err()
	}
	out := &report{only: query.Thread, Forecast: wire.Forecast{Conflicts: []wire.Clash{}, Unchecked: []wire.Unchecked{}}}
	for _, group := range f.gather(ctx, threads, out) {
		if slices.ContainsFunc(group, out.covers) {
			mergeAll(ctx, sidesOf(ctx, group, query.Lazy, out), out)
		}
	}
	return out.Forecast, ctx.Err()
}

// gather groups the threads' checkouts by repository, and forgets those that no thread is in.
func (f *Forecaster) gather(ctx context.Context, threads []wire.Thread, out *report) (groups [][]*checkout) {
	if f.repositories == nil {
		// What an earlier daemon left is of no use without its memory.
		_ = os.RemoveAll(f.home.State("forecast"))
		f.repositories = map[string]*repository{}
	}
	found, places := map[string]*checkout{}, map[*repository]int{}
	for _, thread := range threads {
		root, err := f.rootOf(thread)
		if root != "" && found[root] == nil {
			var c *checkout
			if c, err = f.open(ctx, root); err == nil {
				if _, known := places[c.repository]; !known {
					places[c.repository], groups = len(groups), append(groups, nil)
				}
				found[root], c.threads = c, nil
				groups[places[c.repository]] = append(groups[places[c.repository]], c)
			}
		}
		if err != nil {
			out.skip([]wire.Thread{thread}, err)
		} else if root != "" {
			found[root].threads = append(found[root].threads, thread)
		}
	}
	f.checkouts = found
	maps.DeleteFunc(f.repositories, func(_ string, r *repository) bool {
		_, used := places[r]
		return !used && os.RemoveAll(r.scratch) == nil
	})
	return groups
}

// mergeAll tries each side with its base, and with each other side.
func mergeAll(ctx context.Context, sides []side, out *report) {
	for i, ours := range sides {
		if ours.tip != "" && out.covers(ours.checkout) {
			files, err := ours.conflicts(ctx, ours.work, ours.tip)
			out.skip(ours.threads, err)
			out.add(ours.threads, wire.Clash{Base: ours.branch}, files)
		}
		for _, theirs := range sides[i+1:] {
			out.compare(ctx, ours, theirs)
		}
	}
}

// sidesOf looks at each checkout of one repository, and leaves out those with nothing to merge.
func sidesOf(ctx context.Context, group []*checkout, lazy bool, out *report) []side {
	all, unready := branches{}, group[0].prepare(group)
	if unready == nil {
		all, unready = readBranches(ctx, group[0].repo)
	}
	if unready != nil {
		for _, c := range group {
			out.skip(c.threads, unready)
		}
		return nil
	}
	sides, failures := make([]side, len(group)), make([]error, len(group))
	var looks errgroup.Group
	looks.SetLimit(looksAtOnce)
	for i, c := range group {
		sides[i] = side{checkout: c, base: c.findBase(ctx, all)}
		if len(group) == 1 && sides[i].tip == "" {
			continue
		}
		looks.Go(func() error {
			failures[i] = c.look(ctx, lazy)
			sides[i].head, sides[i].work = c.seen.head, c.seen.work
			return nil
		})
	}
	_ = looks.Wait()
	for i, s := range sides {
		out.skip(s.threads, failures[i])
	}
	return slices.DeleteFunc(sides, func(s side) bool { return s.work == "" })
}
