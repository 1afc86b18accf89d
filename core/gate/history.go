package gate

import (
	"cmp"
	"context"
	"math"
	"time"

	"osmia/core/store"
	"osmia/core/wire"
)

const (
	// keptDecisions bounds the history, across all threads.
	keptDecisions = 50_000
	historyPage   = 100
)

// Record adds a line to the history as part of a larger write, and forgets the oldest.
// Shown identifies the call, if the line may be taken back.
func Record(ctx context.Context, tx *store.Tx, d wire.Decision, shown string) error {
	seq, err := tx.AddDecision(ctx, store.AddDecisionParams{
		Thread: d.Thread, Time: d.Time.UnixMilli(), Tool: d.Tool, Allowed: d.Allowed, Decider: d.By, Why: d.Why, Summary: d.Summary, Shown: shown,
	})
	if err != nil {
		return err
	}
	return tx.ForgetDecisions(ctx, seq-keptDecisions)
}

// Decisions reads a page of the history, the newest first.
func (r Rules) Decisions(ctx context.Context, query wire.DecisionQuery) ([]wire.Decision, error) {
	before, limit := cmp.Or(query.Before, math.MaxInt64), int64(cmp.Or(query.Limit, historyPage))
	if query.Thread == "" {
		return decisionsOf(r.Store.ListDecisions(ctx, before, limit))
	}
	thread, err := r.Store.Resolve(ctx, store.Threads, query.Thread)
	if err != nil {
		return nil, err
	}
	return decisionsOf(r.Store.ListThreadDecisions(ctx, store.ListThreadDecisionsParams{Thread: thread, Seq: before, Limit: limit}))
}

func decisionsOf[Row store.ListDecisionsRow | store.ListThreadDecisionsRow](rows []Row, err error) ([]wire.Decision, error) {
	decisions := make([]wire.Decision, len(rows))
	for i := range rows {
		row := store.ListDecisionsRow(rows[i])
		d := row.Decision
		decisions[i] = wire.Decision{
			Seq: d.Seq, Time: time.UnixMilli(d.Time), Thread: d.Thread, ThreadTitle: wire.Title(row.Title),
			Tool: d.Tool, Summary: d.Summary, Allowed: d.Allowed, By: d.Decider, Why: d.Why,
		}
	}
	return decisions, err
}
