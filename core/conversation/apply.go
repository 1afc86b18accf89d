package conversation

import (
	"cmp"
	"context"
	"time"

	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

// apply folds a driver's events into the checkpoint and the effects of the next commit.
func (r *runner) apply(ctx context.Context, events []harness.Event) error {
	for _, event := range events {
		if err := r.applyOne(ctx, event); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) applyOne(ctx context.Context, event harness.Event) error {
	p := r.process
	switch event := event.(type) {
	case harness.Write:
		p.LastWrite++
		p.Outbox, r.dirty = append(p.Outbox, write{Seq: p.LastWrite, Line: event.Line}), true
	case harness.Ready:
		p.Ready, r.falseStarts, r.stale = true, 0, true
	case harness.Unusable:
		r.end(wire.TurnFailed, event.Reason)
	case harness.Session:
		r.setSession(event.ID)
	case harness.SessionLost:
		r.loseSession()
	case harness.Received:
		r.received()
	case harness.Began:
		if p.Turn == nil {
			r.beginTurn(r.nextItemID(), "")
			r.keep(r.shootNow(p.Turn.ID))
			return r.meterUnprompted(ctx, p.Turn.ID)
		}
	case harness.Delta:
		r.open(event.Key, event.Kind, event.Parent).Text.WriteString(event.Text)
	case harness.TextEnded:
		r.endText(event)
	case harness.ToolBegan:
		r.beginTool(event)
	case harness.ToolEnded:
		r.stepped, r.stale = true, true
		return r.endTool(event)
	case harness.Request:
		return r.request(ctx, event)
	case harness.Withdrawn:
		r.withdraw(func(q question) bool { return q.Request.ID == event.ID })
	case harness.Background:
		// The end of a task can set off a turn, which parking must not cut short.
		p.Background, p.Since = event.Tasks, time.Now()
	case harness.Spent:
		p.Meter.add(event.More)
	case harness.Notice:
		r.note(event.Text)
	case harness.Ended:
		if p.Turn != nil {
			r.endTurn(ctx, event, wire.Undelivered)
		}
	case harness.Steered:
		return r.steered(ctx, event.ID)
	case harness.Unsteered:
		r.unsteered(event.ID)
	case harness.Anchor:
		r.setAnchor(event.ID)
	case harness.Offered:
		r.saveOffer(event.Offer)
	case harness.Filled:
		r.progress(func(p *wire.Progress) {
			p.Context = &wire.Context{Used: event.Context.Used, Size: cmp.Or(event.Context.Size, cmp.Or(p.Context, &event.Context).Size)}
		})
	case harness.Todos:
		r.progress(func(p *wire.Progress) { p.Todos = event.List })
	case harness.Goal:
		r.progress(func(p *wire.Progress) { p.Goal = event.Text })
	case harness.Planning:
		r.setPlanning(event.On)
	case harness.Show:
		p.Show, r.dirty = &event, true
	case harness.Typed:
		r.typed(event.Text)
	case harness.Attention:
		r.also(func(ctx context.Context, tx *store.Tx) error { return tx.SetAttention(ctx, event.Needed, r.id) })
	}
	return nil
}
