package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) actionCommand() *cobra.Command {
	return group("action", "Run a project's commands in your own shell",
		a.actionListCommand(), a.actionRunCommand(), a.actionAddCommand(), a.actionRemoveCommand())
}

func (a *app) actionListCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "list THREAD", Aliases: []string{"ls"}, Short: "List the actions of a thread's folder",
		Example: "  osmia action list fix\n  osmia action list fix --folder web", ValidArgsFunction: positions(a.threads()),
	}
	folder := a.grantFlag(command)
	command.RunE = run(func(ctx context.Context, args []string) error {
		place, err := folder(ctx, args[0])
		if err != nil {
			return err
		}
		file, err := persist(ctx, a, wire.ListActions, place)
		if err != nil {
			return err
		}
		if file.Problem != "" {
			a.complain(file.Problem)
		}
		return list(a, append([]wire.Action{}, file.Config.Actions...), table[wire.Action]{
			headings: []string{"NAME", "COMMAND"},
			row:      func(action wire.Action) []cell { return []cell{{action.Name, bold}, {text: action.Command}} },
			empty:    "No actions. Add one with `osmia action add PROJECT NAME COMMAND`.",
		})
	})
	return command
}

func (a *app) actionRunCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "run THREAD NAME", Short: "Type an action's command into a new shell in the thread's folder",
		Example: "  osmia action run fix Test\n  osmia action run fix Dev --folder web", ValidArgsFunction: positions(a.threads()),
	}
	folder := a.grantFlag(command)
	command.RunE = run(func(ctx context.Context, args []string) error {
		place, err := folder(ctx, args[0])
		if err != nil {
			return err
		}
		terminal, err := call(ctx, a, wire.RunAction, wire.ActionRun{FolderRef: place, Name: args[1]})
		if err != nil {
			return err
		}
		return a.show(terminal, "Terminal %s runs %s. Watch it with `osmia term attach %[1]s`.", terminal.ID, terminal.Title)
	})
	return command
}

func (a *app) actionAddCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "add PROJECT NAME COMMAND", Short: "Add an action to a project's file, or replace the one of that name",
		Example: "  osmia action add shop Dev 'npm run dev -- --port $OSMIA_PORT'", ValidArgsFunction: positions(a.projects()),
	}
	icon, load := command.Flags().String("icon", "", "the `name` of its icon, such as play, hammer or checkmark"), a.sourceFlag(command)
	command.RunE = run(func(ctx context.Context, args []string) error {
		file, err := load(ctx, args[0])
		if err != nil {
			return err
		}
		actions, at := file.Config.Actions, actionIndex(file, args[1])
		if at < 0 {
			actions, at = append(actions, wire.Action{}), len(actions)
		}
		if actions[at].Name, actions[at].Command = args[1], args[2]; command.Flags().Changed("icon") {
			actions[at].Icon = *icon
		}
		return a.editConfig(ctx, file, wire.ConfigEdit{Actions: actions})
	})
	return command
}

func (a *app) actionRemoveCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "rm PROJECT NAME", Short: "Remove an action from a project's file",
		Example: "  osmia action rm shop Dev", ValidArgsFunction: positions(a.projects()),
	}
	load := a.sourceFlag(command)
	command.RunE = run(func(ctx context.Context, args []string) error {
		file, err := load(ctx, args[0])
		if err != nil {
			return err
		}
		at := actionIndex(file, args[1])
		if at < 0 {
			return fmt.Errorf("%s has no action %q; see `osmia project config`", file.Path, args[1])
		}
		return a.editConfig(ctx, file, wire.ConfigEdit{Actions: slices.Delete(file.Config.Actions, at, at+1)})
	})
	return command
}

func actionIndex(file wire.ConfigFile, name string) int {
	return slices.IndexFunc(file.Config.Actions, func(action wire.Action) bool { return strings.EqualFold(action.Name, name) })
}
