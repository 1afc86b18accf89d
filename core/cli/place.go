package cli

import (
	"context"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

// placeCommands are the thread commands that arrange the sidebar.
func (a *app) placeCommands() []*cobra.Command {
	simple := func(name, short string, op wire.Op[wire.ThreadRef, wire.Thread], done string) *cobra.Command {
		return &cobra.Command{
			Use: name + " THREAD", Short: short, Example: "  osmia thread " + name + " fix",
			ValidArgsFunction: positions(a.threads()), RunE: run(a.moveThread(op, done)),
		}
	}
	return []*cobra.Command{
		simple("pin", "Keep a thread at the top of the sidebar", wire.PinThread, "Pinned"),
		simple("unpin", "Put a pinned thread back in its section or under its project", wire.UnpinThread, "Unpinned"),
		a.threadMoveCommand(),
		simple("sort", "Put a thread's group of the sidebar back in order of activity", wire.SortThreads, "Sorted the group of"),
		a.threadReadCommand(),
		simple("unread", "Mark a thread as unread", wire.MarkUnread, "Marked as unread:"),
	}
}

func (a *app) threadMoveCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "move THREAD", Short: "Move a thread in the sidebar; where it works stays the same",
		Example:           "  osmia thread move fix --section Later\n  osmia thread move fix --before docs\n  osmia thread move fix --no-section",
		ValidArgsFunction: positions(a.threads()),
	}
	var move wire.ThreadMove
	flags := command.Flags()
	flags.StringVar(&move.Section, "section", "", "put it in this `section`")
	flags.StringVar(&move.Before, "before", "", "put it just above this `thread`")
	flags.StringVar(&move.After, "after", "", "put it just below this `thread`")
	home := flags.Bool("no-section", false, "put it back under its project")
	command.MarkFlagsMutuallyExclusive("section", "before", "after", "no-section")
	completeFlag(command, "section", a.sections())
	completeFlag(command, "before", a.threads())
	completeFlag(command, "after", a.threads())
	command.RunE = run(func(ctx context.Context, args []string) error {
		if move == (wire.ThreadMove{}) && !*home {
			return usagef("say where it goes, with --section, --before, --after or --no-section")
		}
		move.Thread = args[0]
		thread, err := persist(ctx, a, wire.MoveThread, move)
		if err != nil {
			return err
		}
		return a.show(thread, "Moved %s.", named(thread))
	})
	return command
}

func (a *app) threadReadCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "read [THREAD]", Short: "Take a thread's unread mark off",
		Example: "  osmia thread read fix\n  osmia thread read --all", ValidArgsFunction: positions(a.threads()),
	}
	all := command.Flags().Bool("all", false, "take every thread's mark off")
	command.RunE = run(func(ctx context.Context, args []string) error {
		if *all == (len(args) > 0) {
			return usagef("give either a thread or --all")
		}
		if !*all {
			return a.moveThread(wire.MarkRead, "Marked as read:")(ctx, args)
		}
		done, err := persist(ctx, a, wire.MarkAllRead, wire.None{})
		if err != nil {
			return err
		}
		return a.show(done, "Marked every thread as read.")
	})
	return command
}
