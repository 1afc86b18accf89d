package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) projectConfigCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "config PROJECT", Short: "Check, show or change a folder's .osmia.json",
		Long: `Check, show or change a folder's .osmia.json, or its .alveary.json if it has only that.
With no change to make, this fails if the file has a fault, and names the line.`,
		Example:           "  osmia project config shop\n  osmia project config shop --setup 'npm ci' --copy .env --copy 'config/*.local.json'",
		ValidArgsFunction: positions(a.projects()),
	}
	flags, load := command.Flags(), a.sourceFlag(command)
	setup := flags.String("setup", "", "the `script` to run in each new worktree; '' removes it")
	timeout := flags.Int("setup-timeout", 0, "the `seconds` that setup may take")
	teardown := flags.String("teardown", "", "the `script` to run before a worktree is removed; '' removes it")
	patterns := flags.StringArray("copy", nil, "a `pattern` of the files to copy into a worktree; repeat it for each, or give '' for none")
	command.RunE = run(func(ctx context.Context, args []string) error {
		file, err := load(ctx, args[0])
		switch {
		case err != nil:
			return err
		case slices.ContainsFunc([]string{"setup", "setup-timeout", "teardown", "copy"}, flags.Changed):
			return a.editConfig(ctx, file, wire.ConfigEdit{
				Setup: ifChanged(command, "setup", setup), SetupTimeoutSeconds: ifChanged(command, "setup-timeout", timeout), Teardown: ifChanged(command, "teardown", teardown),
				PreservePatterns: slices.DeleteFunc(*patterns, func(pattern string) bool { return pattern == "" }),
			})
		case file.Problem != "":
			return errors.New(file.Problem)
		}
		return a.showConfig(file)
	})
	return command
}

func ifChanged[T any](command *cobra.Command, flag string, value *T) *T {
	if !command.Flags().Changed(flag) {
		return nil
	}
	return value
}

// sourceFlag adds --folder to a command on a project's file, and returns what reads that file.
func (a *app) sourceFlag(command *cobra.Command) func(ctx context.Context, project string) (wire.ConfigFile, error) {
	typed := command.Flags().String("folder", "", "one of the project's folders, by `path` or name (default: the primary)")
	completeFlag(command, "folder", folders)
	return func(ctx context.Context, ref string) (wire.ConfigFile, error) {
		project, err := a.findProject(ctx, ref)
		if err != nil {
			return wire.ConfigFile{}, err
		}
		if len(project.Folders) == 0 {
			return wire.ConfigFile{}, fmt.Errorf("%s has no folder to keep a file in; add one with `osmia project edit --add`", project.Name)
		}
		folder, err := among(project.Folders, cmp.Or(*typed, project.Folders[0]))
		if err != nil || !slices.Contains(project.Folders, folder) {
			return wire.ConfigFile{}, cmp.Or(err, fmt.Errorf("%s is not one of the project's folders; choose among %s", folder, strings.Join(project.Folders, ", ")))
		}
		return persist(ctx, a, wire.GetConfig, wire.ConfigRef{Folder: folder})
	}
}

func (a *app) editConfig(ctx context.Context, file wire.ConfigFile, edit wire.ConfigEdit) error {
	edit.Folder, edit.Version = filepath.Dir(file.Path), &file.Version
	file, err := call(ctx, a, wire.EditConfig, edit)
	if err != nil {
		return err
	}
	if file.Problem != "" {
		a.complain(file.Problem)
	}
	return a.showConfig(file)
}

func (a *app) showConfig(file wire.ConfigFile) error {
	var text strings.Builder
	line := func(label, value string) {
		fmt.Fprintf(&text, "\n%-10s%s", label, strings.ReplaceAll(cmp.Or(value, "none"), "\n", "\n          "))
	}
	if text.WriteString(file.Path); file.Version == "" {
		text.WriteString(" (not made yet)")
	}
	config := file.Config
	line("Setup", config.Scripts.Setup)
	line("Timeout", fmt.Sprintf("%d s", config.Scripts.SetupTimeoutSeconds))
	line("Teardown", config.Scripts.Teardown)
	line("Copy", strings.Join(config.PreservePatterns, ", "))
	for _, action := range config.Actions {
		line("Action", action.Name+": "+action.Command)
	}
	return a.show(file, "%s", text.String())
}
