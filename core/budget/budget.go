// Package budget keeps the ledger of spending, the limits on it, and the cap on
// agents running at once. It only answers and records: the runner asks it before a
// turn or a job, inside the transaction that begins one.
package budget

import (
	"context"
	"strings"
	"time"

	"osmia/core/store"
	"osmia/core/wire"
)

// dust absorbs the rounding in a sum of prices.
const dust = 1e-9

// Book is the budgets at one instant, read from the store or from within a write.
type Book struct {
	*store.Queries
	Now time.Time
}

// At opens the book as of now.
func At(q *store.Queries) Book { return Book{q, time.Now()} }

// Day is the local date that spending at that time belongs to.
func Day(t time.Time) string { return t.Local().Format(time.DateOnly) }

// midnight is when the next day begins.
func midnight(t time.Time) time.Time {
	year, month, day := t.Local().Date()
	next := time.Date(year, month, day+1, 0, 0, 0, 0, time.Local)
	// Where the clocks go forward at midnight, Go may pick the hour before.
	if Day(next) == Day(t) {
		return next.Add(time.Hour)
	}
	return next
}

// EachNewDay calls f whenever the date has changed, until the context ends.
func EachNewDay(ctx context.Context, f func()) {
	for today := Day(time.Now()); ; {
		select {
		case <-ctx.Done():
			return
		// A timer does not count the time that the machine sleeps.
		case <-time.After(min(time.Until(midnight(time.Now())), 30*time.Second)):
		}
		if now := Day(time.Now()); now != today {
			today = now
			f()
		}
	}
}

// Key is an account as the store spells it.
func Key(account wire.Account) string {
	return strings.TrimSuffix(string(account.Scope)+":"+account.ID, ":")
}

// AccountOf reads a Key.
func AccountOf(key string) wire.Account {
	scope, id, _ := strings.Cut(key, ":")
	return wire.Account{Scope: wire.BudgetScope(scope), ID: id}
}

func daily(account wire.Account) bool { return account.Scope != wire.ScopeThread }

// period is the day of the tally that an account's spending on that day goes to.
func period(account wire.Account, day string) string {
	if daily(account) {
		return day
	}
	return ""
}

// stored is an account's row, which is empty if it has never had a limit.
func (b Book) stored(ctx context.Context, account wire.Account) (store.Budget, error) {
	row, err := b.GetBudget(ctx, Key(account))
	if store.Missing(err) {
		return store.Budget{Account: Key(account), Limits: store.Encode(wire.Limits{}), Raised: []byte{}}, nil
	}
	return row, err
}

func (b Book) save(ctx context.Context, row store.Budget) error {
	row.Raised = append([]byte{}, row.Raised...)
	return b.SaveBudget(ctx, store.SaveBudgetParams(row))
}

// standing gives an account's limits and spending, without the words that describe it.
func (b Book) standing(ctx context.Context, row store.Budget) (wire.Budget, error) {
	account, today := AccountOf(row.Account), Day(b.Now)
	budget := wire.Budget{Account: account, Limits: store.Decode[wire.Limits](row.Limits)}
	if row.RaisedDay == today {
		budget.Usual, budget.Limits = new(budget.Limits), store.Decode[wire.Limits](row.Raised)
	}
	if daily(account) {
		budget.Resets = new(midnight(b.Now))
	}
	tally, err := b.GetTally(ctx, row.Account, period(account, today))
	if err != nil && !store.Missing(err) {
		return budget, err
	}
	budget.Spent = wire.Spent(tally)
	for _, m := range wire.Measures {
		if limit := m.In(budget.Limits); limit != nil && m.Of(budget.Spent) >= *limit-dust {
			budget.Reached = append(budget.Reached, m)
		}
	}
	return budget, nil
}
