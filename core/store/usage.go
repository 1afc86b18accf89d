package store

import (
	"context"
	"database/sql"
	"iter"
	"slices"
	"strconv"
	"strings"

	"osmia/core/wire"
)

// These queries are written out because sqlc cannot group by columns that the caller chooses.

var dimensionColumns = map[wire.Dimension]string{
	wire.PerDay: "day", wire.PerMonth: "substr(day, 1, 7)", wire.PerProject: "project", wire.PerHarness: "harness",
	wire.PerSource: "source", wire.PerModel: "model", wire.PerThread: "thread", wire.PerSchedule: "schedule",
}

// usageOrder gives, for each measure, the sums that rank groups by it.
var usageOrder = map[wire.Measure]string{
	wire.InUSD:    "total(nano_usd) DESC, total(input + output) DESC, total(turns) DESC",
	wire.InTokens: "total(input + output) DESC, total(nano_usd) DESC, total(turns) DESC",
	wire.InTurns:  "total(turns) DESC, total(nano_usd) DESC, total(input + output) DESC",
}

// UsageGrouping says how to sum the ledger.
type UsageGrouping struct {
	By           []wire.Dimension
	Since, Until string
	Sort         wire.Measure
	Limit        int
	// Kept has the values of a dimension that get groups of their own. A dimension that it lacks keeps them all.
	Kept map[wire.Dimension][]string
}

// UsageGroup is what one group spent. A key is NULL for the values that were not kept.
type UsageGroup struct {
	Keys                                   []sql.NullString
	Turns, Input, Cached, Output, Unpriced int64
	NanoUSD, NanoEstimated                 float64
}

// UsageGroups yields the groups that spent anything: by date, then the largest first, with the values not kept last.
// Keys is written over at each step.
func (q *Queries) UsageGroups(ctx context.Context, g UsageGrouping) iter.Seq2[UsageGroup, error] {
	var columns, keys, order []string
	var args []any
	for i, dimension := range g.By {
		column, key := dimensionColumns[dimension], "k"+strconv.Itoa(i)
		if kept, some := g.Kept[dimension]; some {
			column = "iif(" + column + " IN (SELECT value FROM json_each(?)), " + column + ", NULL)"
			args, order = append(args, Strings(kept)), append(order, key+" IS NULL")
		}
		if dimension.IsTime() {
			order = slices.Insert(order, 0, key)
		}
		columns, keys = append(columns, column+" AS "+key), append(keys, key)
	}
	fine := slices.Contains(g.By, wire.PerThread) || slices.Contains(g.By, wire.PerSchedule)
	values := make([]sql.NullString, len(g.By))
	return each(ctx, q, func(u *UsageGroup) []any {
		u.Keys = values
		into := []any{&u.Turns, &u.Input, &u.Cached, &u.Output, &u.Unpriced, &u.NanoUSD, &u.NanoEstimated}
		for i := range values {
			into = append(into, &values[i])
		}
		return into
	}, `SELECT sum(turns), sum(input), sum(cached), sum(output), sum(unpriced), total(nano_usd), total(nano_estimated), `+strings.Join(columns, ", ")+`
		FROM ledger_days WHERE fine = ? AND day BETWEEN ? AND ? AND (turns OR input OR output OR nano_usd)
		GROUP BY `+strings.Join(keys, ", ")+` ORDER BY `+strings.Join(slices.Concat(order, []string{usageOrder[g.Sort]}, keys), ", ")+` LIMIT ?`,
		append(args, fine, g.Since, g.Until, g.Limit)...)
}

// UsageName is what a project, thread or schedule is called, or was if it has gone.
type UsageName struct {
	ID, Name string
	Gone     bool
}

// UsageNames yields a name for each id.
func (q *Queries) UsageNames(ctx context.Context, ids []string) iter.Seq2[UsageName, error] {
	return each(ctx, q, func(n *UsageName) []any { return []any{&n.ID, &n.Name, &n.Gone} },
		`SELECT j.value, coalesce(p.name, t.title, nullif(s.name, ''), s.text, n.name, ''), coalesce(p.id, t.id, s.id) IS NULL FROM json_each(?) j
		LEFT JOIN projects p ON p.id = j.value LEFT JOIN threads t ON t.id = j.value
		LEFT JOIN schedules s ON s.id = j.value LEFT JOIN ledger_names n ON n.id = j.value`, Strings(ids))
}
