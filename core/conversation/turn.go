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

// send commits a prompt as sending. The write itself follows the commit.
func (r *runner) send(ctx context.Context, prompt store.Prompt) error {
	// A holder that is already dead must not cast doubt on a prompt that it never had.
	if err := r.link.Send(0, nil); err != nil {
		return unlessGone(err)
	}
	r.row.Conversation.Ceiling = prompt.Ceiling
	r.also(func(ctx context.Context, tx *store.Tx) error {
		if claimed, err := tx.ClaimPrompt(ctx, prompt.ID); err != nil || claimed == 0 {
			return cmp.Or(err, errRaced)
		}
		return tx.SetCeiling(ctx, prompt.Ceiling, r.id)
	})
	r.beginTurn(prompt.ID, prompt.ID)
	return r.apply(ctx, r.process.Driver.Prompt(harness.Input{ID: prompt.ID, Text: prompt.Text}))
}

func (r *runner) beginTurn(id, prompt string) {
	r.process.Turn, r.deadline = &turn{ID: id, Prompt: prompt, Began: time.Now()}, time.Time{}
	r.also(func(ctx context.Context, tx *store.Tx) error { return tx.SetTurn(ctx, id, r.id) })
}

func (r *runner) received() {
	t := r.process.Turn
	if t == nil || t.Prompt == "" || t.Received {
		return
	}
	t.Received = true
	r.logPrompt(t.Prompt, wire.Delivered)
	r.also(func(ctx context.Context, tx *store.Tx) error {
		return tx.ConfirmPrompt(ctx, time.Now().UnixMilli(), t.Prompt)
	})
}

// logPrompt moves a prompt from the queue into the log.
func (r *runner) logPrompt(id string, delivery wire.Delivery) {
	r.also(func(ctx context.Context, tx *store.Tx) error {
		row, err := tx.GetPrompt(ctx, id)
		if err != nil {
			return err
		}
		if row.Prompt.Stage == wire.Done {
			return errRaced
		}
		return Append(ctx, tx, r.id, wire.Item{
			ID: id, Kind: wire.KindPrompt, Text: row.Prompt.Text, Time: time.Now(), Prompt: id,
			Detail: wire.Detail{Origin: row.Prompt.Origin, Delivery: delivery},
		})
	})
}

// drop ends a prompt that was never sent.
func (r *runner) drop(prompt store.Prompt, outcome wire.Outcome, reason string) {
	r.logPrompt(prompt.ID, wire.Undelivered)
	r.conclude(wire.Item{ID: prompt.ID + "-end", Prompt: prompt.ID, Text: reason, Detail: wire.Detail{Outcome: outcome, Delivery: wire.Undelivered}})
}

// endTurn closes the turn. If its prompt was never confirmed, unconfirmed says what is known of it.
func (r *runner) endTurn(ctx context.Context, end harness.Ended, unconfirmed wire.Delivery) {
	p, t := r.process, r.process.Turn
	switch {
	case end.Outcome == wire.TurnCompleted:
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
		r.logPrompt(t.Prompt, unconfirmed)
	}
	r.closeOpen(end.Outcome == wire.TurnCompleted)
	if t.UsedTools {
		r.afterTools(ctx, !t.Stopped.IsZero())
	}
	p.Turn, p.Since = nil, time.Now()
	r.also(func(ctx context.Context, tx *store.Tx) error { return tx.SetTurn(ctx, "", r.id) })
	r.conclude(item)
	if end.Retire {
		r.end(wire.TurnInterrupted, r.kind.Label+" was being restarted.")
	}
}

// afterTools takes stock of what a turn's commands left behind, and ends them if it was stopped.
func (r *runner) afterTools(ctx context.Context, stopped bool) {
	p, thread := r.process, r.row.Thread
	commands, err := holder.Commands(r.holderDir(p.Holder))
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
	item.Kind, item.Time, r.stale = wire.KindTurn, time.Now(), true
	r.record(item)
	thread := r.row.Thread.ID
	r.also(func(ctx context.Context, tx *store.Tx) error {
		if err := tx.FinishPrompt(ctx, store.FinishPromptParams{ID: item.Prompt, Delivery: item.Delivery, Outcome: item.Outcome, Reason: item.Text}); err != nil {
			return err
		}
		return tx.TouchThread(ctx, item.Time.UnixMilli(), thread)
	})
	if item.Outcome == wire.TurnFailed || item.Outcome == wire.TurnInterrupted {
		r.also(func(ctx context.Context, tx *store.Tx) error {
			return inbox.Post(ctx, tx, inbox.Entry{
				ID: store.NewID(), Conversation: r.id, Prompt: item.Prompt, Kind: wire.InboxFailure, Summary: harness.Headline(item.Text, 2*summaryLength),
			})
		})
	}
}
