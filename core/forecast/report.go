package forecast

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"osmia/core/git"
	"osmia/core/wire"
)

// report is a forecast being written, for one thread or for all.
type report struct {
	wire.Forecast
	only string
}

func (r *report) wants(thread wire.Thread) bool { return r.only == "" || r.only == thread.ID }

func (r *report) covers(c *checkout) bool { return slices.ContainsFunc(c.threads, r.wants) }

func (r *report) compare(ctx context.Context, ours, theirs side) {
	if !r.covers(ours.checkout) && !r.covers(theirs.checkout) || rivals(ours.checkout, theirs.checkout) {
		return
	}
	files, err := between(ctx, ours, theirs)
	r.skip(slices.Concat(ours.threads, theirs.threads), err)
	r.add(ours.threads, wire.Clash{With: theirs.threads[0].ID, WithTitle: theirs.threads[0].Title}, files)
	r.add(theirs.threads, wire.Clash{With: ours.threads[0].ID, WithTitle: ours.threads[0].Title}, files)
}

// rivals are entrants of one contest. They are bound to conflict, and only one is meant to land.
func rivals(a, b *checkout) bool { return a.contest() != "" && a.contest() == b.contest() }

func (c *checkout) contest() (id string) {
	for _, thread := range c.threads {
		id = cmp.Or(id, thread.Contest)
	}
	return id
}

func (r *report) add(threads []wire.Thread, clash wire.Clash, files []string) {
	clash.Count = len(files)
	for _, path := range files[:min(len(files), wire.MaxClashFiles)] {
		clash.Files = append(clash.Files, git.Spell(path))
	}
	for _, thread := range threads {
		if len(files) > 0 && r.wants(thread) {
			clash.Thread, clash.Title = thread.ID, thread.Title
			r.Conflicts = append(r.Conflicts, clash)
		}
	}
}

// skip records a failure, if there is one. A thread is listed once, with its first.
func (r *report) skip(threads []wire.Thread, err error) {
	for _, thread := range threads {
		listed := slices.ContainsFunc(r.Unchecked, func(u wire.Unchecked) bool { return u.Thread == thread.ID })
		if err != nil && r.wants(thread) && !listed {
			r.Unchecked = append(r.Unchecked, wire.Unchecked{Thread: thread.ID, Title: thread.Title, Reason: explain(err)})
		}
	}
}

func explain(err error) string {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf("git took over %s", stepLimit)
	case git.Exited(err, 129):
		return "the forecast needs git 2.38 or later; update git"
	}
	reason, _, _ := strings.Cut(err.Error(), "\n")
	return reason
}
