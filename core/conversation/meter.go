package conversation

import (
	"cmp"
	"context"

	"osmia/core/budget"
	"osmia/core/store"
	"osmia/core/wire"
)

// ownersGrace is how many tool calls the owner's own turn gets past a limit, to finish what it is doing.
const ownersGrace = 10

// meter follows what a turn or a job spends. It outlasts a turn, for the subagents that do.
type meter struct {
	Work budget.Work
	// Used is all that the harness has reported, and Billed the part of that which is in the ledger.
	Used, Billed wire.Usage
	// Earlier is the turn whose subagents worked on after it. Their price comes with this one's.
	Earlier *budget.Work
	// Overtime counts the steps taken past a limit.
	Overtime int
}

func (m *meter) add(more wire.Usage) { m.Used = m.Used.Plus(more) }

// total takes a harness's figure for the whole turn, which includes what it has reported so far.
func (m *meter) total(whole *wire.Usage) {
	if whole != nil {
		m.Used = m.Used.AtLeast(*whole)
	}
}

// bill is the write that brings the ledger up to date, or nil if it is.
func (e *Engine) bill(m *meter) effect {
	before := *m
	if m.Used == m.Billed || m.Work.ID == "" {
		return nil
	}
	m.Billed = m.Used
	return func(ctx context.Context, tx *store.Tx) error {
		book, work, priced := budget.At(tx.Queries), before.Work, before.Used.USD > 0
		if err := book.Charge(ctx, work, before.Used.Minus(before.Billed), priced); err != nil || !priced || before.Billed.USD > 0 {
			return err
		}
		if before.Earlier != nil {
			if err := e.reprice(ctx, tx, *before.Earlier); err != nil {
				return err
			}
		}
		return e.reprice(ctx, tx, work)
	}
}

// reprice withdraws estimates, which may have been all that held other work up.
func (e *Engine) reprice(ctx context.Context, tx *store.Tx, work budget.Work) error {
	lowered, err := budget.At(tx.Queries).Reprice(ctx, work)
	if !lowered || err != nil {
		return err
	}
	return e.wakeWaiting(ctx, tx, work.Accounts())
}

// billTurn adds what has been spent to the next commit. Spending causes no commit of its own: until then, the journal has it.
func (r *runner) billTurn() {
	if charge := r.bill(&r.process.Meter); charge != nil {
		r.also(charge)
	}
}

// meterTurn counts a turn that begins, in the commit that begins it.
func (r *runner) meterTurn(work budget.Work) {
	r.billTurn()
	next := meter{Work: work}
	if last := r.process.Meter; last.Used != (wire.Usage{}) {
		next.Earlier = &last.Work
	}
	r.process.Meter, r.stepped = next, false
	r.slots.Seize(r.id)
	r.also(func(ctx context.Context, tx *store.Tx) error { return budget.At(tx.Queries).Begin(ctx, work) })
}

// settleTurn bills a turn that has ended. What its subagents spend from here on has no price yet.
func (r *runner) settleTurn() {
	r.billTurn()
	r.process.Meter = meter{Work: r.process.Meter.Work}
}

// meterUnprompted counts a turn that the harness began by itself, as more of the latest prompt's work.
// It could not be held back, so one that had no room is stopped.
func (r *runner) meterUnprompted(ctx context.Context, id string) error {
	work := r.workFor(id, wire.FromAgent, r.row.Conversation.Lineage)
	if r.process.Screen {
		work = r.workFor(id, wire.FromTerminal, nil)
	}
	r.meterTurn(work)
	return r.cutOff(ctx, true)
}

// checkSpending runs between a turn's tool calls, where stopping it loses the least.
func (r *runner) checkSpending(ctx context.Context) error {
	if !r.stepped {
		return nil
	}
	r.stepped = false
	return r.cutOff(ctx, false)
}

// cutOff stops work that is over a limit: the running turn, or else the subagents that outlasted one. The owner is in charge of a TUI.
func (r *runner) cutOff(ctx context.Context, newTurn bool) error {
	p, book := r.process, budget.At(r.Store.Queries)
	if p.Screen || p.Turn == nil && p.Background == 0 || p.Turn != nil && p.Turn.OverBudget != "" {
		return nil
	}
	blocking, err := book.Blocking(ctx, p.Meter.Work, newTurn)
	if blocking == nil {
		return err
	}
	if p.Meter.Overtime++; !p.Meter.Work.Unattended && p.Meter.Overtime <= ownersGrace {
		return nil
	}
	why, err := book.Explain(ctx, *blocking)
	if r.dirty, r.stale = true, true; p.Turn == nil {
		r.replace(why)
	} else {
		p.Turn.OverBudget = why
	}
	return err
}

// suspend puts a turn that was cut off at a limit back at the head of the queue. Whoever waits for its prompt keeps waiting.
func (r *runner) suspend(ctx context.Context) {
	t := r.process.Turn
	r.closeTurn(ctx, false)
	r.note(t.OverBudget + " The turn is paused, and goes on once there is room.")
	r.also(func(ctx context.Context, tx *store.Tx) error { return tx.RequeuePrompt(ctx, t.Prompt) })
}

// meterJob runs a job if its budgets have room, and records what it spent even if it failed.
func (e *Engine) meterJob(ctx context.Context, m *meter, run func() error) error {
	if err := e.roomFor(ctx, m.Work); err != nil {
		return err
	}
	failure := run()
	return cmp.Or(e.billJob(m), failure)
}

// roomFor refuses a job whose budgets are spent.
func (e *Engine) roomFor(ctx context.Context, work budget.Work) error {
	book := budget.At(e.Store.Queries)
	blocking, err := book.Blocking(ctx, work, false)
	if blocking == nil {
		return err
	}
	why, _ := book.Explain(ctx, *blocking)
	return &OverBudgetError{wire.Errorf(wire.Conflict, "%s", why)}
}

// billJob writes even while the daemon stops, since no journal keeps what a job has spent.
func (e *Engine) billJob(m *meter) error {
	charge, ctx := e.bill(m), context.WithoutCancel(e.lifetime)
	if charge == nil {
		return nil
	}
	return e.Store.Write(ctx, func(tx *store.Tx) error { return charge(ctx, tx) })
}
