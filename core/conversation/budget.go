package conversation

import (
	"context"
	"log/slog"
	"time"

	"osmia/core/budget"
	"osmia/core/store"
	"osmia/core/wire"
)

// openBudgets seats the turns that outlived the last daemon, and frees waiting work at each midnight.
func (e *Engine) openBudgets(ctx context.Context) error {
	agents, err := budget.At(e.Store.Queries).Cap(ctx)
	if err != nil {
		return err
	}
	running, err := e.Store.ConversationsInTurn(ctx)
	if err != nil {
		return err
	}
	e.slots = budget.NewSlots(agents, running, func(id string) { e.nudge(id, false) })
	e.working.Go(func() {
		budget.EachNewDay(e.jobs, func() {
			if err := e.Store.Write(ctx, func(tx *store.Tx) error { return e.wakeAllWaiting(ctx, tx) }); err != nil {
				slog.Warn("starting a new day's budgets", "error", err)
			}
		})
	})
	return nil
}

func (e *Engine) wakeAllWaiting(ctx context.Context, tx *store.Tx) error {
	ids, err := tx.OverBudget(ctx)
	e.nudgeAfter(tx, ids)
	return err
}

func (e *Engine) wakeWaiting(ctx context.Context, tx *store.Tx, accounts []wire.Account) error {
	for _, account := range accounts {
		ids, err := tx.WaitingOn(ctx, budget.Key(account), -1)
		if err != nil {
			return err
		}
		e.nudgeAfter(tx, ids)
	}
	return nil
}

// releaseBudgets is for a thread that is being deleted. An offer that it shows passes to another
// thread that waits, and the agents that it started no longer wait for its limits.
func (e *Engine) releaseBudgets(ctx context.Context, tx *store.Tx, thread wire.Thread) error {
	for _, c := range thread.Conversations {
		if err := setAdmission(ctx, tx, c.ID, admission{}); err != nil && !store.Missing(err) {
			return err
		}
	}
	return e.wakeAllWaiting(ctx, tx)
}

func (e *Engine) nudgeAfter(tx *store.Tx, ids []string) {
	for _, id := range ids {
		tx.After(func() { e.nudge(id, false) })
	}
}

// Budget describes one account's budget.
func (e *Engine) Budget(ctx context.Context, account wire.Account) (wire.Budget, error) {
	book := budget.At(e.Store.Queries)
	account, err := book.Resolve(ctx, account)
	if err != nil {
		return wire.Budget{}, err
	}
	return book.Describe(ctx, e.Harnesses(), account)
}

// Budgets lists everything that limits work.
func (e *Engine) Budgets(ctx context.Context) (all wire.Budgets, err error) {
	book := budget.At(e.Store.Queries)
	if all.Rate, err = book.Rate(ctx); err != nil {
		return all, err
	}
	all.Agents = e.slots.State()
	all.Budgets, err = book.List(ctx, e.Harnesses())
	return all, err
}

// SetBudget changes limits, and has all work that waits for a budget look again.
func (e *Engine) SetBudget(ctx context.Context, change wire.BudgetChange) (wire.Budget, error) {
	err := e.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if change.Account, err = budget.At(tx.Queries).Resolve(ctx, change.Account); err != nil {
			return err
		}
		if err := budget.Set(ctx, tx, time.Now(), change); err != nil {
			return err
		}
		return e.wakeAllWaiting(ctx, tx)
	})
	if err != nil {
		return wire.Budget{}, err
	}
	return e.Budget(ctx, change.Account)
}

func (e *Engine) raise(ctx context.Context, tx *store.Tx, offer string) error {
	if err := budget.At(tx.Queries).Raise(ctx, offer); err != nil {
		return err
	}
	return e.wakeAllWaiting(ctx, tx)
}

// SetPolicy changes the cap on agents, or the rate for tokens with no price.
func (e *Engine) SetPolicy(ctx context.Context, change wire.PolicyChange) (wire.Budgets, error) {
	err := e.Store.Write(ctx, func(tx *store.Tx) error {
		if change.Agents != nil {
			tx.After(func() { e.slots.SetCap(*change.Agents) })
		}
		return budget.At(tx.Queries).SetPolicy(ctx, change)
	})
	if err != nil {
		return wire.Budgets{}, err
	}
	return e.Budgets(ctx)
}

// Aside runs a wait for other agents. The calling agent's slot is free meanwhile, since they may
// need it, and afterwards the caller waits to have it back, for as long as its context lasts.
func (e *Engine) Aside(ctx context.Context, caller Caller, wait func() error) error {
	if caller.Agent != "" {
		defer e.slots.Lend(caller.Agent)(ctx)
	}
	return wait()
}
