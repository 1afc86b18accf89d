package conversation

import (
	"context"
	"time"

	"osmia/core/holder"
	"osmia/core/store"
	"osmia/core/wire"
)

const (
	// startLimit is how long a harness has to become ready.
	startLimit = 2 * time.Minute
	// stopGrace is how long a harness has to end its turn before it is ended itself.
	stopGrace = 3 * time.Second
)

// reconcile compares the store with the process and takes the next step.
func (r *runner) reconcile(ctx context.Context) (err error) {
	warm, draining := r.orders(r.box)
	r.deadline = time.Time{}
	if r.row, err = r.Store.GetConversation(ctx, r.id); store.Missing(err) {
		r.abandon()
		return nil
	} else if err != nil {
		return err
	}
	if p := r.process; p != nil {
		switch {
		case p.Ending != nil:
			return nil
		case draining:
			r.end(wire.TurnInterrupted, "Osmia was stopped.")
			return nil
		case r.row.Thread.Archived:
			r.end(wire.TurnStopped, "The thread was archived.")
			return nil
		}
		if err := r.collectAnswers(ctx); err != nil {
			return err
		}
		if p.Turn != nil {
			return r.enforceStop(ctx)
		}
	}
	if draining {
		return nil
	}
	return r.advanceQueue(ctx, warm)
}

func (r *runner) advanceQueue(ctx context.Context, warm bool) error {
	next, err := r.Store.NextPrompt(ctx, r.id)
	if err != nil && !store.Missing(err) {
		return err
	}
	queued := err == nil
	switch p := r.process; {
	case queued && r.row.Thread.Archived:
		r.drop(next, wire.TurnStopped, "The thread was archived before this was sent.")
	case queued && r.row.Conversation.Stop == next.ID:
		r.drop(next, wire.TurnStopped, "It was stopped before it was sent.")
	case p == nil && (queued || warm && !r.row.Thread.Archived):
		return r.launch(ctx)
	case p == nil:
	case !p.Ready:
		if r.due(p.Since.Add(startLimit)) {
			r.end(wire.TurnFailed, r.kind.Label+" did not start within two minutes; run it in a terminal to see what it is waiting for.")
		}
	case queued:
		return r.send(ctx, next)
	default:
		if warm {
			p.Since = time.Now()
		}
		return r.parkIfIdle()
	}
	return nil
}

// due reports whether a time has come, and otherwise arranges to look again then.
func (r *runner) due(at time.Time) bool {
	if time.Now().Before(at) {
		r.deadline = at
		return false
	}
	return true
}

func (r *runner) enforceStop(ctx context.Context) error {
	t := r.process.Turn
	if r.row.Conversation.Stop != t.ID {
		return nil
	}
	if t.Stopped.IsZero() {
		t.Stopped, r.dirty = time.Now(), true
		if err := r.apply(ctx, r.process.Driver.Interrupt()); err != nil {
			return err
		}
	}
	if r.due(t.Stopped.Add(stopGrace)) {
		r.end(wire.TurnStopped, r.kind.Label+" did not stop when asked, so it was ended.")
	}
	return nil
}

func (r *runner) parkIfIdle() error {
	p := r.process
	current, _ := r.Settings()
	if !r.due(p.Since.Add(current.ParkAfter)) {
		return nil
	}
	commands, err := holder.Commands(r.holderDir(p.Holder))
	if err != nil {
		return err
	}
	if p.Background > 0 || len(p.Asked) > 0 || len(commands) > 0 {
		r.deadline = time.Now().Add(current.ParkAfter)
		return nil
	}
	r.end(wire.TurnInterrupted, r.kind.Label+" began this just as it was being parked.")
	return nil
}

// end has the process ended after the next commit. What it has said is still read.
func (r *runner) end(outcome wire.Outcome, reason string) {
	if r.process.Ending == nil {
		r.process.Ending, r.dirty = &ending{Outcome: outcome, Reason: reason}, true
	}
}
