package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) folderCommands() []*cobra.Command {
	return []*cobra.Command{
		group("grant", "Let a thread use more folders than its own",
			a.grantCommand("add", "Grant folders to an idle thread", func(dirs []string) wire.FolderChanges { return wire.FolderChanges{Add: dirs} }),
			&cobra.Command{
				Use: "list THREAD", Aliases: []string{"ls"}, Short: "List a thread's folders, its own first",
				Example: "  osmia grant list fix", ValidArgsFunction: positions(a.threads()), RunE: run(a.listGrants),
			},
			a.grantCommand("rm", "Revoke an idle thread's folders; they stay on disk", func(dirs []string) wire.FolderChanges { return wire.FolderChanges{Remove: dirs} })),
		a.actionCommand(),
	}
}

func (a *app) grantCommand(verb, short string, changes func([]string) wire.FolderChanges) *cobra.Command {
	return &cobra.Command{
		Use: verb + " THREAD DIR...", Short: short, Example: "  osmia grant " + verb + " fix ~/code/web",
		ValidArgsFunction: positions(a.threads(), folders),
		RunE: run(func(ctx context.Context, args []string) error {
			dirs, err := absolute(args[1:]...)
			if err != nil {
				return err
			}
			thread, err := call(ctx, a, wire.EditGrants, wire.GrantEdit{ThreadRef: wire.ThreadRef{Thread: args[0]}, FolderChanges: changes(dirs)})
			if err != nil {
				return err
			}
			return a.show(thread, "%s may use %s", thread.Title, strings.Join(thread.Folders, ", "))
		}),
	}
}

func (a *app) listGrants(ctx context.Context, args []string) error {
	thread, err := persist(ctx, a, wire.GetThread, wire.ThreadRef{Thread: args[0]})
	if err != nil {
		return err
	}
	return a.show(thread.Folders, "%s", strings.Join(thread.Folders, "\n"))
}

// grantFlag adds --folder to a command that acts in one of a thread's folders.
func (a *app) grantFlag(command *cobra.Command) func(ctx context.Context, thread string) (wire.FolderRef, error) {
	typed := command.Flags().String("folder", "", "one of the thread's folders, by `path` or name (default: its own)")
	completeFlag(command, "folder", folders)
	return func(ctx context.Context, ref string) (wire.FolderRef, error) {
		place := wire.FolderRef{ThreadRef: wire.ThreadRef{Thread: ref}}
		if *typed == "" {
			return place, nil
		}
		thread, err := persist(ctx, a, wire.GetThread, place.ThreadRef)
		if err == nil {
			place.Folder, err = among(thread.Folders, *typed)
		}
		return place, err
	}
}

// among finds the folder that a path, or a name that only one has, means. If none, it returns the path.
func among(held []string, typed string) (string, error) {
	path, err := absoluteOne(typed)
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	named := slices.DeleteFunc(slices.Clone(held), func(folder string) bool { return filepath.Base(folder) != typed })
	if len(named) == 1 && !slices.Contains(held, path) {
		return named[0], nil
	}
	return path, err
}

func absoluteOne(folder string) (string, error) {
	resolved, err := absolute(folder)
	return strings.Join(resolved, ""), err
}
