package budget

import (
	"context"
	"strconv"
	"strings"

	"osmia/core/wire"
)

// Export writes a report's rows as CSV. It has no row of totals, which would spoil a spreadsheet's own.
func (r Reports) Export(ctx context.Context, query wire.UsageQuery) (wire.Export, error) {
	report, err := r.Report(ctx, query)
	if err != nil {
		return wire.Export{}, err
	}
	var headings []string
	for _, dimension := range report.By {
		if headings = append(headings, string(dimension)); hasNames(dimension) {
			headings = append(headings, string(dimension)+"_id")
		}
	}
	var text strings.Builder
	text.WriteString(wire.CSVLine(append(headings, "turns", "tokens", "tokens_in", "tokens_cached", "tokens_out", "tokens_unpriced", "usd", "usd_assumed")...))
	for _, row := range report.Rows {
		text.WriteString(wire.CSVLine(csvCells(report.By, row)...))
	}
	return wire.Export{Name: "usage-" + report.Since + "-to-" + report.Until + ".csv", Text: text.String()}, nil
}

func csvCells(by []wire.Dimension, row wire.UsageRow) (cells []string) {
	for _, dimension := range by {
		switch key := row.Group[dimension]; {
		case hasNames(dimension):
			cells = append(cells, key.Label, key.ID)
		case key.Others:
			cells = append(cells, key.Label)
		default:
			cells = append(cells, key.ID)
		}
	}
	for _, n := range []int64{row.Turns, row.Tokens, row.Input, row.Cached, row.Output, row.Unpriced} {
		cells = append(cells, strconv.FormatInt(n, 10))
	}
	return append(cells, strconv.FormatFloat(row.USD, 'f', -1, 64), strconv.FormatFloat(row.Estimated, 'f', -1, 64))
}
