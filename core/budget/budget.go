// Package budget keeps the ledger of spending, the limits on it, and the cap on
// agents running at once. It only answers and records: the runner asks it before a
// turn or a job, inside the transaction that begins one.
package budget

import (
	"context"

	"osmia/core/store"
	"osmia/core/wire"
)

// CostOf is what a prompt's turn has spent so far. A steering prompt's share is in the turn that it joined.
func CostOf(ctx context.Context, q *store.Queries, prompt string) (wire.Spent, error) {
	row, err := q.CostOf(ctx, prompt)
	return wire.Spent(row), err
}
