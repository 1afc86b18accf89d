package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) searchCommands() []*cobra.Command {
	var search wire.Search
	command := &cobra.Command{
		Use:   "search QUERY...",
		Short: "Search every prompt and reply, the newest first",
		Long: `Search every prompt and reply, the newest first.

Each word must be there, and may be unfinished. Words in double quotes must be together.
Case and accents do not matter, and no other character has a special meaning.`,
		Example: `  osmia search flaky checkout
  osmia search '"connection refused"'
  osmia search -- --force-with-lease`,
		RunE: run(func(ctx context.Context, args []string) error {
			search.Query = strings.Join(args, " ")
			if search.Limit < 1 || search.Limit > 1000 {
				return usagef("--limit takes a number from 1 to 1000")
			}
			matches, err := persist(ctx, a, wire.SearchLogs, search)
			if err != nil {
				return err
			}
			err = list(a, matches, table[wire.SearchMatch]{
				headings: []string{"THREAD", "TITLE", "WHEN", "KIND", "TEXT"},
				row: func(m wire.SearchMatch) []cell {
					return []cell{{m.Thread, dim}, {text: m.ThreadTitle}, {relative(m.Time), dim}, {string(m.Kind), dim}, {text: m.Text}}
				},
				empty: "No prompt or reply holds all of that. Try fewer words.",
			})
			if !a.json && len(matches) == search.Limit {
				a.note("For older matches, add --before %d.", matches[len(matches)-1].Seq)
			}
			return err
		}),
	}
	command.Flags().IntVarP(&search.Limit, "limit", "n", 20, "the most matches to show")
	command.Flags().Int64Var(&search.Before, "before", 0, "show only matches older than this `SEQ`")
	return []*cobra.Command{command}
}
