package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) usageCommand() *cobra.Command {
	query := wire.UsageQuery{Sort: wire.InUSD}
	var by []string
	var csv bool
	command := &cobra.Command{
		Use:   "usage",
		Short: "Show what agents have spent, in dollars, tokens and turns",
		Long: `Show what agents have spent, in dollars, tokens and turns.

DAY is a date (2027-01-04), a month (2027-01), today, yesterday, month, last-month,
or a length that ends today (7d, 4w, 12mo). --since also takes all.
Dollars are those that the harnesses reported. Where one reports none, only its tokens count.`,
		Example: `  osmia usage
  osmia usage --by project,harness --since month
  osmia usage --by thread --top 10 --since all
  osmia usage --by day,source --since 2027-01 --until 2027-03 --csv > usage.csv`,
		RunE: run(func(ctx context.Context, _ []string) (err error) {
			if query.By, err = dimensionsOf(by); err != nil {
				return err
			}
			switch {
			case query.Top < 0 || query.Top > 1000:
				return usagef("--top takes a number from 1 to 1000")
			case csv && a.json:
				return usagef("--json and --csv ask for different things")
			case csv:
				return a.exportUsage(ctx, query)
			}
			return a.showUsage(ctx, query)
		}),
	}
	dimensions := choice[wire.Dimension]{among: wire.Dimensions}
	command.Flags().StringSliceVar(&by, "by", []string{string(wire.PerDay)}, "group by these `DIMENSIONS`: "+strings.Join(dimensions.words(), ", "))
	completeFlag(command, "by", dimensions.complete)
	command.Flags().StringVar(&query.Since, "since", "", "the first `DAY` (default 30d)")
	command.Flags().StringVar(&query.Until, "until", "", "the last `DAY`, included (default today)")
	command.Flags().IntVar(&query.Top, "top", 0, "show the `N` largest of each dimension, and sum the others")
	choice[wire.Measure]{&query.Sort, []wire.Measure{wire.InUSD, wire.InTokens, wire.InTurns}}.addFlag(command, "sort", "what to rank by")
	command.Flags().BoolVar(&csv, "csv", false, "write CSV for a spreadsheet")
	return command
}

func dimensionsOf(words []string) ([]wire.Dimension, error) {
	dimensions := make([]wire.Dimension, len(words))
	for i, word := range words {
		if err := (choice[wire.Dimension]{&dimensions[i], wire.Dimensions}).Set(strings.ToLower(strings.TrimSpace(word))); err != nil {
			return nil, err
		}
	}
	return dimensions, nil
}

func (a *app) exportUsage(ctx context.Context, query wire.UsageQuery) error {
	file, err := persist(ctx, a, wire.ExportUsage, query)
	if a.out.terminal {
		file.Text = plain(file.Text)
	}
	a.out.printf("%s", file.Text)
	return err
}

func (a *app) showUsage(ctx context.Context, query wire.UsageQuery) error {
	report, err := persist(ctx, a, wire.ReportUsage, query)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(report)
	case len(report.Rows) == 0:
		a.note("Nothing was spent from %s to %s.", report.Since, report.Until)
		return nil
	}
	a.out.printf("%s", a.out.layOut(usageTable(report), a.out.width()))
	a.note("From %s to %s.%s", report.Since, report.Until, strings.TrimRight(" "+report.Note, " "))
	return nil
}

func usageTable(report wire.UsageReport) [][]cell {
	var headings []cell
	for _, dimension := range report.By {
		headings = append(headings, cell{strings.ToUpper(string(dimension)), dim})
	}
	rows := [][]cell{append(headings, cell{"TURNS", dim}, cell{"TOKENS", dim}, cell{"UNPRICED", dim}, cell{"USD", dim})}
	for _, row := range report.Rows {
		var keys []cell
		for _, dimension := range report.By {
			key := row.Group[dimension]
			if key.Gone {
				key.Label += " (deleted)"
			}
			keys = append(keys, cell{text: key.Label})
		}
		rows = append(rows, append(keys, amountCells(row.Spent)...))
	}
	total := make([]cell, len(report.By))
	total[0].text = "Total"
	rows = append(rows, slices.Concat(total, amountCells(report.Total.Spent)))
	for column := len(report.By); column < len(rows[0]); column++ {
		alignRight(rows, column)
	}
	if report.Total.Unpriced == 0 {
		for i, row := range rows {
			rows[i] = slices.Delete(row, len(row)-2, len(row)-1)
		}
	}
	return rows
}

func amountCells(spent wire.Spent) []cell {
	usd := fmt.Sprintf("$%.2f", spent.USD)
	switch {
	case spent.USD == 0 && spent.Unpriced > 0:
		usd = "no price"
	case spent.USD > 0 && spent.USD < 0.01:
		usd = "<$0.01"
	}
	return []cell{{text: withCommas(spent.Turns)}, {text: withCommas(spent.Tokens)}, {withCommas(spent.Unpriced), dim}, {text: usd}}
}

func alignRight(rows [][]cell, column int) {
	width := 0
	for _, row := range rows {
		width = max(width, len(row[column].text))
	}
	for _, row := range rows {
		row[column].text = fmt.Sprintf("%*s", width, row[column].text)
	}
}

func withCommas(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", withCommas(n/1000), n%1000)
}
