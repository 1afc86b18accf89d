package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) exportCommand() *cobra.Command {
	format := wire.Markdown
	var command *cobra.Command
	command = a.onTab("export THREAD", "Write a conversation to standard output, as Markdown, JSON or CSV",
		"osmia export fix > fix.md\n  osmia export fix --format csv > fix.csv",
		func(ctx context.Context, target wire.Target, _ []string) error {
			if a.json && command.Flags().Changed("format") && format != wire.JSON {
				return usagef("--json and --format %s ask for different things", format)
			}
			if a.json {
				format = wire.JSON
			}
			return a.export(ctx, target, format)
		})
	choice[wire.Format]{&format, []wire.Format{wire.Markdown, wire.JSON, wire.CSV}}.addFlag(command, "format", "how to write it")
	return command
}

func (a *app) export(ctx context.Context, target wire.Target, format wire.Format) error {
	// A title or a number could come to mean another conversation between pieces.
	thread, tab, err := a.findTab(ctx, target)
	if err != nil {
		return err
	}
	for query := (wire.ExportQuery{Target: wire.Target{Thread: thread.ID, Tab: tab.ID}, Format: format}); ; {
		piece, err := persist(ctx, a, wire.ExportLog, query)
		if err != nil {
			return err
		}
		if a.out.terminal {
			piece.Text = plain(piece.Text)
		}
		a.out.printf("%s", piece.Text)
		if query.After = piece.Next; piece.Next == 0 || a.out.failure != nil {
			return nil
		}
	}
}

func (a *app) findInLog(ctx context.Context, search wire.LogSearch, last int) error {
	matches, err := persist(ctx, a, wire.FindInLog, search)
	if err != nil {
		return err
	}
	if last >= 0 {
		matches = matches[max(0, len(matches)-last):]
	}
	return list(a, matches, table[wire.LogMatch]{
		headings: []string{"SEQ", "KIND", "TEXT"},
		row: func(m wire.LogMatch) []cell {
			return []cell{{strconv.FormatInt(m.Seq, 10), dim}, {text: string(m.Kind)}, {text: m.Excerpt}}
		},
		empty: "Nothing in this conversation holds that text.",
	})
}
