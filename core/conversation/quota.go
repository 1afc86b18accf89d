package conversation

import (
	"context"
	"time"

	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

const (
	// blindWait is how long to wait at a usage limit whose reset is not known.
	blindWait = 15 * time.Minute
	// glance bounds a timer, which does not count the time that the machine sleeps.
	glance = 5 * time.Second
)

// outlast puts a turn that met a usage limit back at the head of the queue, to go on
// at the reset or on the fallback harness. Whoever waits for its prompt keeps waiting.
func (r *runner) outlast(ctx context.Context, end harness.Ended) {
	prompt := r.process.Turn.Prompt
	r.closeTurn(ctx, false)
	r.also(func(ctx context.Context, tx *store.Tx) error { return tx.RequeuePrompt(ctx, prompt) })
	why := r.kind.Label + " reached its usage limit. "
	current, _ := r.Settings()
	if to, err := r.Harnesses().Usable(current.Fallback); err == nil && to.Name != r.kind.Name {
		r.also(func(ctx context.Context, tx *store.Tx) error { return r.handOff(ctx, tx, r.id, move{to: to, why: why}) })
		return
	}
	until := resumeAt(end.Reset, time.Now())
	r.note(why + "Osmia tries again at " + until.Local().Format("15:04 on Mon 2 Jan") + ". " + harness.Headline(end.Reason, summaryLength))
	r.also(func(ctx context.Context, tx *store.Tx) error {
		return tx.SetWait(ctx, store.SetWaitParams{ID: r.id, WaitFor: wire.ForQuota, WaitUntil: until.UnixMilli()})
	})
}

func resumeAt(reset, now time.Time) time.Time {
	switch {
	case reset.IsZero():
		return now.Add(blindWait)
	// The clocks disagree, and trying again at once would only hammer the API.
	case reset.Before(now.Add(-glance)):
		return now.Add(time.Minute)
	default:
		return reset.Add(time.Second)
	}
}

// held reports whether the queue must wait, and ends a wait whose time has come.
func (r *runner) held() bool {
	if r.heldByWorktree(r.lifetime) {
		return true
	}
	c := r.row.Conversation
	if c.WaitFor != wire.ForQuota {
		return c.WaitFor != "" && !awaitsAdmission(c) || c.Showing == wire.ViewTerminal
	}
	if left := time.Until(time.UnixMilli(c.WaitUntil)); left > 0 {
		r.due(time.Now().Add(min(left, glance)))
		return true
	}
	r.stale = true
	r.also(func(ctx context.Context, tx *store.Tx) error { return tx.SetWait(ctx, store.SetWaitParams{ID: r.id}) })
	return true
}
