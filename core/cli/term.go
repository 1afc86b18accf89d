package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) termCommand() *cobra.Command {
	return group("term", "Run shells and programs in a thread's folder",
		a.termNewCommand(),
		&cobra.Command{
			Use: "list [THREAD]", Aliases: []string{"ls"}, Short: "List the terminals, or a thread's",
			Example: "  osmia term list\n  osmia term list fix", ValidArgsFunction: positions(a.threads()), RunE: run(a.listTerminals),
		},
		a.termAttachCommand(),
		a.termSendCommand(),
		&cobra.Command{
			Use: "screen ID", Short: "Print what a terminal shows, as text",
			Example: "  osmia term screen k3f", ValidArgsFunction: positions(a.terminals()), RunE: run(a.showScreen),
		},
		&cobra.Command{
			Use: "close ID", Short: "End a terminal and all that was started in it",
			Example: "  osmia term close k3f", ValidArgsFunction: positions(a.terminals()), RunE: run(a.closeTerminal),
		})
}

func (a *app) terminals() cobra.CompletionFunc {
	return offer(a, wire.ListTerminals, wire.TerminalFilter{}, func(t wire.Terminal) (string, string) { return t.ID, t.Title })
}

func (a *app) termNewCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "new THREAD [-- COMMAND...]", Short: "Start your login shell, or a command, in a thread's folder",
		Example:           "  osmia term new fix\n  osmia term new fix --size 200x50 -- npm run dev\n  osmia term new fix --folder ~/code/web\n  osmia term new fix --agent",
		ValidArgsFunction: positions(a.threads()),
		Args: func(command *cobra.Command, args []string) error {
			dash := command.ArgsLenAtDash()
			switch {
			case len(args) == 0 || dash == 0 || args[0] == "":
				return errors.New("THREAD is missing")
			case len(args) > 1 && dash != 1:
				return fmt.Errorf("%q is one argument too many (a command goes after --)", args[1])
			}
			return nil
		},
	}
	size := command.Flags().String("size", "80x24", "the `COLSxROWS` that it has until someone attaches")
	folder := a.grantFlag(command)
	agent, target := command.Flags().Bool("agent", false, "move the conversation to its harness's own terminal program"), tabFlag(command)
	command.RunE = run(func(ctx context.Context, args []string) error {
		cols, rows, err := parseSize(*size)
		if err != nil {
			return err
		}
		var terminal wire.Terminal
		switch {
		case *agent && len(args) > 1:
			return usagef("--agent runs the harness, so it takes no command")
		case *agent && command.Flags().Changed("folder"):
			return usagef("--agent runs the harness in the thread's own folder, so it takes no --folder")
		case *agent:
			if terminal, err = a.openAgent(ctx, target(args[0])); err == nil && command.Flags().Changed("size") {
				err = a.resize(ctx, terminal.ID, cols, rows)
			}
		case command.Flags().Changed("tab"):
			return usagef("--tab goes with --agent")
		default:
			var place wire.FolderRef
			if place, err = folder(ctx, args[0]); err != nil {
				return err
			}
			terminal, err = call(ctx, a, wire.OpenTerminal, wire.NewTerminal{ThreadRef: place.ThreadRef, Folder: place.Folder, Command: args[1:], Cols: cols, Rows: rows})
		}
		if err != nil {
			return err
		}
		return a.show(terminal, "Terminal %s runs %s. Use it with `osmia term attach %[1]s`.", terminal.ID, terminal.Title)
	})
	return command
}

func parseSize(size string) (cols, rows int, err error) {
	width, height, _ := strings.Cut(strings.ToLower(size), "x")
	cols, _ = strconv.Atoi(width)
	rows, _ = strconv.Atoi(height)
	if min(cols, rows) < 1 || max(cols, rows) > wire.MaxCells {
		return 0, 0, usagef("the size %q is not COLSxROWS with each from 1 to %d, such as 200x50", size, wire.MaxCells)
	}
	return cols, rows, nil
}

func (a *app) termSendCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "send ID TEXT", Short: "Type into a terminal",
		Example:           "  osmia term send k3f \"npm test\" --enter\n  osmia term send k3f $'\\003'    # Ctrl-C",
		ValidArgsFunction: positions(a.terminals()),
	}
	enter := command.Flags().Bool("enter", false, "press Enter after the text")
	command.RunE = run(func(ctx context.Context, args []string) error {
		text, err := readText(ctx, args[1])
		if err != nil {
			return err
		}
		done, err := call(ctx, a, wire.TypeInTerminal, wire.Keys{ByID: wire.ByID{ID: args[0]}, Text: text, Enter: *enter})
		if err != nil || !a.json {
			return err
		}
		return a.printJSON(done)
	})
	return command
}

func (a *app) listTerminals(ctx context.Context, args []string) error {
	terminals, err := persist(ctx, a, wire.ListTerminals, wire.TerminalFilter{Thread: strings.Join(args, "")})
	if err != nil {
		return err
	}
	return list(a, terminals, table[wire.Terminal]{
		headings: []string{"ID", "PROGRAM", "STATE", "PID", "THREAD"},
		row: func(t wire.Terminal) []cell {
			state := toned("running")
			if t.Exit != nil {
				state = cell{text: fmt.Sprintf("exited %d", *t.Exit)}
			}
			return []cell{{text: t.ID}, {t.Title, bold}, state, {text: strconv.Itoa(t.PID)}, {text: t.Thread}}
		},
		empty: "No terminals. Open one with `osmia term new THREAD`.",
	})
}

func (a *app) showScreen(ctx context.Context, args []string) error {
	screen, err := persist(ctx, a, wire.ReadScreen, wire.ByID{ID: args[0]})
	if err != nil {
		return err
	}
	return a.show(screen, "%s", screen.Text)
}

func (a *app) closeTerminal(ctx context.Context, args []string) error {
	done, err := call(ctx, a, wire.CloseTerminal, wire.ByID{ID: args[0]})
	if err != nil {
		return err
	}
	return a.show(done, "Closed terminal %s.", args[0])
}
