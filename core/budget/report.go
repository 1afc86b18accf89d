package budget

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"osmia/core/store"
	"osmia/core/wire"
)

// MaxReportRows is the most rows that one report or export has.
const MaxReportRows = 50_000

// Reports sums the ledger.
type Reports struct {
	Store *store.Store
	Now   func() time.Time
	// HarnessLabel gives the name that people know a harness by.
	HarnessLabel func(name string) string
}

// Report sums what was spent over a range of days.
func (r Reports) Report(ctx context.Context, query wire.UsageQuery) (wire.UsageReport, error) {
	grouping, err := r.grouping(ctx, query)
	if err != nil {
		return wire.UsageReport{}, err
	}
	report := wire.UsageReport{By: grouping.By, Since: grouping.Since, Until: grouping.Until, Rows: []wire.UsageRow{}}
	var total store.UsageGroup
	for group, err := range r.Store.UsageGroups(ctx, grouping) {
		if err != nil {
			return report, err
		}
		if len(report.Rows) == MaxReportRows {
			return report, wire.Errorf(wire.TooLarge, "this report would have over %d rows; choose fewer days or fewer dimensions", MaxReportRows)
		}
		row := wire.UsageRow{Group: map[wire.Dimension]wire.UsageKey{}, UsageSum: sumOf(group)}
		for i, key := range group.Keys {
			row.Group[grouping.By[i]] = wire.UsageKey{ID: key.String, Others: !key.Valid}
		}
		report.Rows = append(report.Rows, row)
		addGroup(&total, group)
	}
	report.Total = sumOf(total)
	report.Note = unpricedNote(report.Total)
	return report, r.label(ctx, report.Rows)
}

func (r Reports) grouping(ctx context.Context, query wire.UsageQuery) (g store.UsageGrouping, err error) {
	g = store.UsageGrouping{By: query.By, Sort: cmp.Or(query.Sort, wire.InUSD), Limit: MaxReportRows + 1, Kept: map[wire.Dimension][]string{}}
	if len(g.By) == 0 {
		g.By = []wire.Dimension{wire.PerDay}
	}
	if g.Since, g.Until, err = r.days(ctx, query); err != nil {
		return g, err
	}
	for i, dimension := range g.By {
		if slices.Contains(g.By[:i], dimension) {
			return g, wire.Errorf(wire.Invalid, "the report is grouped by %s twice; name each dimension once", dimension)
		}
		if query.Top > 0 && !dimension.IsTime() {
			if g.Kept[dimension], err = r.largest(ctx, g, dimension, query.Top); err != nil {
				return g, err
			}
		}
	}
	return g, nil
}

// largest is the values of a dimension that spent the most.
func (r Reports) largest(ctx context.Context, g store.UsageGrouping, dimension wire.Dimension, top int) (values []string, err error) {
	g.By, g.Kept, g.Limit = []wire.Dimension{dimension}, nil, top
	for group, err := range r.Store.UsageGroups(ctx, g) {
		if err != nil {
			return nil, err
		}
		values = append(values, group.Keys[0].String)
	}
	return values, nil
}

func addGroup(total *store.UsageGroup, g store.UsageGroup) {
	total.Turns += g.Turns
	total.Input += g.Input
	total.Cached += g.Cached
	total.Output += g.Output
	total.Unpriced += g.Unpriced
	total.NanoUSD += g.NanoUSD
	total.NanoEstimated += g.NanoEstimated
}

func sumOf(g store.UsageGroup) wire.UsageSum {
	return wire.UsageSum{
		Spent: wire.Spent{USD: g.NanoUSD / 1e9, Tokens: g.Input + g.Output, Turns: g.Turns, Unpriced: g.Unpriced, Estimated: g.NanoEstimated / 1e9},
		Input: g.Input, Cached: g.Cached, Output: g.Output,
	}
}

func unpricedNote(total wire.UsageSum) string {
	if total.Unpriced == 0 {
		return ""
	}
	share := "under 1%"
	if percent := total.Unpriced * 100 / max(total.Tokens, 1); percent > 0 {
		share = fmt.Sprintf("%d%%", percent)
	}
	note := fmt.Sprintf("No price was reported for %s of the tokens, so they are counted as tokens and left out of the dollars.", share)
	if total.Estimated >= 0.005 {
		note += fmt.Sprintf(" Budgets assume that they cost $%.2f.", total.Estimated)
	}
	return note
}
