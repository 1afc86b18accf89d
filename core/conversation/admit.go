package conversation

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"osmia/core/budget"
	"osmia/core/store"
	"osmia/core/wire"
)

// admission is what a conversation waits for that a runner works out afresh each time: a budget or a slot.
type admission struct {
	obstacle wire.Obstacle
	until    int64
	// account and why go with a budget.
	account, why string
}

func awaitsAdmission(c store.Conversation) bool {
	return c.WaitFor == wire.ForBudget || c.WaitFor == wire.ForSlot
}

// workFor describes a turn in this conversation.
func (r *runner) workFor(id string, origin wire.Origin, lineage []byte) budget.Work {
	c := r.row.Conversation
	work := budget.Work{
		ID: id, Source: wire.Source(origin), Harness: c.Harness, Model: c.Model, Thread: c.Thread,
		Lineage: store.Decode[wire.Lineage](lineage), Unattended: origin != wire.FromOwner && origin != wire.FromTerminal,
	}
	if origin == wire.FromOwner && r.row.Thread.Contest.Valid {
		work.Source = wire.SourceContest
	}
	return work
}

// admit reports whether the next prompt has the budget and a slot to run now. If not, the conversation says what it waits for.
func (r *runner) admit(ctx context.Context, next store.Prompt) (bool, error) {
	book, work := budget.At(r.Store.Queries), r.workFor(next.ID, next.Origin, next.Lineage)
	blocking, err := book.Blocking(ctx, work, !next.Resumed)
	if err != nil {
		return false, err
	}
	if blocking == nil {
		return r.takeSlot(work, false), nil
	}
	r.slots.Leave(r.id)
	if moved, err := r.overtake(ctx, book); moved || err != nil {
		return false, err
	}
	wait := admission{obstacle: wire.ForBudget, account: budget.Key(blocking.Account)}
	if blocking.Resets != nil {
		wait.until = blocking.Resets.UnixMilli()
	}
	wait.why, err = book.Explain(ctx, *blocking)
	r.waitFor(wait)
	return false, err
}

// overtake brings the first prompt that can be afforded to the front, so that
// a schedule that has spent its budget does not hold up the owner.
func (r *runner) overtake(ctx context.Context, book budget.Book) (moved bool, err error) {
	queue, err := r.Store.QueuedLineages(ctx, r.id)
	tried := map[string]bool{}
	for _, p := range queue {
		kind := string(p.Origin) + string(p.Lineage) + strconv.FormatBool(p.Resumed)
		if tried[kind] {
			continue
		}
		tried[kind] = true
		if blocking, err := book.Blocking(ctx, r.workFor(p.ID, p.Origin, p.Lineage), !p.Resumed); err != nil {
			return false, err
		} else if blocking != nil {
			continue
		}
		r.stale = true
		r.also(func(ctx context.Context, tx *store.Tx) error {
			row, err := tx.GetPrompt(ctx, p.ID)
			if err != nil || row.Prompt.Stage != wire.Queued {
				return err
			}
			first, err := tx.NextPrompt(ctx, r.id)
			return cmp.Or(err, tx.MovePrompt(ctx, first.Position-1, p.ID))
		})
		return true, nil
	}
	return false, err
}

func (r *runner) takeSlot(work budget.Work, resuming bool) bool {
	seated := r.slots.Take(budget.Claim{Conversation: r.id, Family: work.Family(), Unattended: work.Unattended, Resuming: resuming})
	if seated {
		r.waitFor(admission{})
	} else {
		r.waitFor(admission{obstacle: wire.ForSlot})
	}
	return seated
}

// standDown is for a conversation with nothing that could run.
func (r *runner) standDown() {
	r.slots.Leave(r.id)
	r.waitFor(admission{})
}

// waitFor records what the conversation waits for, if that has changed.
func (r *runner) waitFor(wait admission) {
	c := r.row.Conversation
	now := admission{account: c.WaitOn, why: c.WaitWhy}
	if awaitsAdmission(c) {
		now.obstacle, now.until = c.WaitFor, c.WaitUntil
	} else if c.WaitFor != "" {
		// It waits for something else first.
		wait = admission{}
	}
	if now == wait {
		return
	}
	// A limit that was raised before this is committed wakes nobody, so look once more.
	r.stale = true
	r.also(func(ctx context.Context, tx *store.Tx) error { return setAdmission(ctx, tx, r.id, wait) })
}

func setAdmission(ctx context.Context, tx *store.Tx, id string, wait admission) error {
	row, err := tx.GetConversation(ctx, id)
	if err != nil {
		return err
	}
	c := row.Conversation
	if c.WaitFor != "" && !awaitsAdmission(c) {
		wait = admission{obstacle: c.WaitFor, until: c.WaitUntil}
	}
	err = tx.SetAdmission(ctx, store.SetAdmissionParams{ID: id, WaitFor: wait.obstacle, WaitUntil: wait.until, WaitOn: wait.account, WaitWhy: wait.why})
	return cmp.Or(err, budget.Review(ctx, tx, time.Now(), c.WaitOn), budget.Review(ctx, tx, time.Now(), wait.account))
}

// endAdmission clears the wait of a conversation whose last queued prompt has been cancelled.
func endAdmission(ctx context.Context, tx *store.Tx, id string) error {
	row, err := tx.GetConversation(ctx, id)
	if err != nil || !awaitsAdmission(row.Conversation) || row.Conversation.Turn != "" {
		return err
	}
	if _, err := tx.NextPrompt(ctx, id); !store.Missing(err) {
		return err
	}
	return setAdmission(ctx, tx, id, admission{})
}

// affords fails the next commit if other turns have used up a budget since it was read.
func (r *runner) affords(work budget.Work, newTurn bool) {
	r.also(func(ctx context.Context, tx *store.Tx) error {
		blocking, err := budget.At(tx.Queries).Blocking(ctx, work, newTurn)
		if blocking != nil {
			return errRaced
		}
		return err
	})
}

// mayAnswer reports whether the owner's answer can go to the harness, which needs its slot back first.
func (r *runner) mayAnswer() bool {
	return r.process.Turn == nil || r.takeSlot(r.process.Meter.Work, true)
}

// keepSlot has a turn hold a slot unless it waits for the owner, so that open approvals cannot stall all other work.
func (r *runner) keepSlot() {
	switch p := r.process; {
	case p.Turn == nil:
	case len(p.Asked) > 0 || r.row.Conversation.Attention:
		r.standDown()
	default:
		r.slots.Seize(r.id)
		r.waitFor(admission{})
	}
}
