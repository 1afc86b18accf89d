package conversation

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"osmia/core/git"
	"osmia/core/harness"
	"osmia/core/holder"
	"osmia/core/inbox"
	"osmia/core/platform"
	"osmia/core/store"
	"osmia/core/wire"
)

func (r *runner) beginTurn(id, prompt string) {
	r.process.Turn, r.deadline = &turn{ID: id, Prompt: prompt, Began: time.Now()}, time.Time{}
	r.also(func(ctx context.Context, tx *store.Tx) error { return tx.SetTurn(ctx, id, r.id) })
}

// endTurn closes the turn. If its prompt was never confirmed, unconfirmed says what is known of it.
func (r *runner) endTurn(ctx context.Context, end harness.Ended, unconfirmed wire.Delivery) {
	p, t := r.process, r.process.Turn
	if p.Meter.total(end.Usage); p.Meter.Used != (wire.Usage{}) {
		end.Usage = new(p.Meter.Used)
	}
	switch {
	case end.Outcome == wire.TurnCompleted:
	case t.OverBudget != "" && t.Prompt != "" && t.Received:
		r.suspend(ctx)
		return
	case t.OverBudget != "":
		end.Outcome, end.Reason = wire.TurnStopped, t.OverBudget
	case end.Limited && t.Prompt != "" && t.Stopped.IsZero() && p.Ending == nil && !p.Screen:
		r.outlast(ctx, end)
		return
	case p.Ending != nil:
		end.Outcome, end.Reason = p.Ending.Outcome, p.Ending.Reason
	case !t.Stopped.IsZero():
		end.Outcome, end.Reason = wire.TurnStopped, ""
	}
	item := wire.Item{ID: t.ID + "-end", Prompt: t.Prompt, Text: end.Reason, Detail: wire.Detail{
		Outcome: end.Outcome, Usage: end.Usage, Millis: time.Since(t.Began).Milliseconds(), Delivery: wire.Delivered,
	}}
	if t.Prompt != "" && !t.Received {
		item.Delivery = unconfirmed
		r.logPrompt(t.Prompt, wire.Detail{Delivery: unconfirmed, NoSnapshot: t.NoSnapshot})
	}
	completed := end.Outcome == wire.TurnCompleted
	r.closeTurn(ctx, completed)
	r.conclude(item)
	if end.Retire && !p.Screen {
		r.end(wire.TurnInterrupted, r.kind.Label+" was being restarted.")
	}
	if completed && t.Planning && r.row.Conversation.Planning && !r.kind.AsksToLeavePlan {
		r.offerPlan(t.Prompt)
	}
	if completed {
		r.handOffIfFull()
	}
}

func (r *runner) closeTurn(ctx context.Context, completed bool) {
	p, t := r.process, r.process.Turn
	r.closeOpen(completed)
	if t.UsedTools {
		r.afterTools(ctx, !t.Stopped.IsZero())
	}
	r.closeSnapshots(t)
	p.Turn, p.Since, r.stale = nil, time.Now(), true
	r.settleTurn()
	r.also(func(ctx context.Context, tx *store.Tx) error {
		tx.After(func() { r.slots.Leave(r.id) })
		return tx.SetTurn(ctx, "", r.id)
	})
}

// commands lists what the harness has running, but for its own helpers.
func (r *runner) commands() ([]platform.Process, error) {
	found, err := holder.Commands(r.holderDir(r.process.Holder))
	// A TUI may run them itself, under its terminal's holder.
	if r.process.Shown && err == nil {
		var shown []platform.Process
		shown, err = holder.Commands(r.Terminals.Dir(r.process.Holder))
		found = append(found, shown...)
	}
	if own := r.kind.Infrastructure; own != nil {
		found = slices.DeleteFunc(found, func(p platform.Process) bool { return own(platform.Invocation(p.PID)) })
	}
	return found, err
}

// afterTools takes stock of what a turn's commands left behind, and ends them if it was stopped.
func (r *runner) afterTools(ctx context.Context, stopped bool) {
	p, thread := r.process, r.row.Thread
	commands, err := r.commands()
	if err != nil {
		slog.Warn("listing a turn's commands", "conversation", r.id, "error", err)
	}
	if stopped {
		holder.End(startedSince(p.Survivors, commands))
	} else {
		p.Survivors = commands
	}
	if thread.Private {
		return
	}
	if branch := git.Branch(ctx, thread.Folders[0]); branch != thread.Branch {
		r.also(func(ctx context.Context, tx *store.Tx) error { return tx.SetBranch(ctx, branch, thread.ID) })
	}
}

// startedSince leaves out the survivors, and the workers that they have forked into their groups.
func startedSince(survivors, commands []platform.Process) []platform.Process {
	spared := map[int]bool{}
	for _, c := range commands {
		if slices.ContainsFunc(survivors, func(s platform.Process) bool { return s.PID == c.PID && s.Start == c.Start }) {
			spared[c.Group] = true
		}
	}
	return slices.DeleteFunc(commands, func(c platform.Process) bool { return spared[c.Group] })
}

// conclude records how a turn ended, and tells the owner if it went wrong.
func (r *runner) conclude(item wire.Item) {
	item.Kind, item.Time = wire.KindTurn, time.Now()
	r.record(item)
	r.finish(item)
	if wentWrong(item.Outcome) {
		r.also(func(ctx context.Context, tx *store.Tx) error {
			return inbox.Post(ctx, tx, inbox.Entry{
				ID: store.NewID(), Conversation: r.id, Prompt: item.Prompt, Kind: wire.InboxFailure, Standing: true, Summary: harness.Headline(item.Text, 2*summaryLength),
			})
		})
	}
}

func wentWrong(outcome wire.Outcome) bool {
	return outcome == wire.TurnFailed || outcome == wire.TurnInterrupted
}

// finish closes a turn's prompt, and those that joined it.
func (r *runner) finish(end wire.Item) {
	thread := r.row.Thread.ID
	r.stale = true
	r.also(func(ctx context.Context, tx *store.Tx) error {
		if err := tx.FinishPrompt(ctx, store.FinishPromptParams{ID: end.Prompt, Delivery: end.Delivery, Outcome: end.Outcome, Reason: end.Text}); err != nil {
			return err
		}
		return cmp.Or(tx.SetOutcome(ctx, end.Outcome, r.id), tx.TouchThread(ctx, end.Time.UnixMilli(), thread))
	})
}
