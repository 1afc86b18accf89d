package schedule

import (
	"context"
	"testing"
	"time"

	"osmia/core/conversation"
	"osmia/core/store"
	"osmia/core/wire"
)

// rig has a real store and queue, a clock that the test sets, and no runner: a prompt stays queued until finish.
type rig struct {
	*Schedules
	ctx    context.Context
	clock  time.Time
	target wire.Destination
}

func newRig(t *testing.T) *rig {
	ctx, engine := t.Context(), idleEngine(t)
	r := &rig{ctx: ctx, clock: time.Date(2030, 6, 3, 12, 0, 0, 0, time.UTC)}
	r.Schedules = New(engine, func() time.Time { return r.clock })
	r.target.Thread = must(engine.CreateThread(ctx, conversation.Caller{}, wire.NewThread{})).ID
	return r
}

func (r *rig) request(when string) wire.NewSchedule {
	return wire.NewSchedule{Destination: r.target, Zone: "UTC", Callback: wire.Callback{When: when, Prompt: when}}
}

func (r *rig) add(when string) wire.ByID {
	return wire.ByID{ID: must(r.Add(r.ctx, conversation.Caller{}, r.request(when))).ID}
}

// pass moves the clock, and fires a batch of what is then due.
func (r *rig) pass(wait time.Duration) {
	r.clock = r.clock.Add(wait)
	must(0, r.store.Write(r.ctx, func(tx *store.Tx) error { return r.fireDue(r.ctx, tx) }))
}

// finish completes the turn of each run that is queued.
func (r *rig) finish() {
	must(0, r.store.Write(r.ctx, func(tx *store.Tx) error {
		for _, run := range must(tx.ScheduleRunsAt(r.ctx, wire.RunQueued, -1)) {
			must(0, tx.FinishPrompt(r.ctx, store.FinishPromptParams{ID: run.Prompt, Delivery: wire.Delivered, Outcome: wire.TurnCompleted}))
		}
		return nil
	}))
	must(0, r.judgeEnded(r.ctx))
}

func (r *rig) runs(id wire.ByID) []wire.ScheduleRun {
	return must(r.Runs(r.ctx, wire.RunQuery{ByID: id}))
}
