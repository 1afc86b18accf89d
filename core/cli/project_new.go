package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"osmia/core/client"
	"osmia/core/wire"
)

func (a *app) projectNewCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "new DIR", Short: "Make a folder and add it as a project",
		Example: "  osmia project new ~/code/notes --git", ValidArgsFunction: folders,
	}
	var in wire.NewFolder
	command.Flags().StringVar(&in.Name, "name", "", "the project's `name` (default: the folder's)")
	command.Flags().BoolVar(&in.Git, "git", false, "make it a git repository, which diffs and worktrees need")
	command.RunE = run(func(ctx context.Context, args []string) (err error) {
		if in.Dir, err = absoluteOne(args[0]); err != nil {
			return err
		}
		project, err := call(ctx, a, wire.CreateProject, in)
		if err != nil {
			return err
		}
		return a.showProject(project)
	})
	return command
}

func (a *app) projectCloneCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "clone URL [DIR]", Short: "Clone a repository and add it as a project",
		Long: `Clone a repository, with its submodules, and add it as a project. DIR must not exist yet;
the default is the repository's name, here. Nothing asks for a password, and Ctrl-C leaves nothing behind.`,
		Example:           "  osmia project clone git@example.com:team/shop.git\n  osmia project clone https://example.com/team/shop ~/code/store",
		ValidArgsFunction: folders,
	}
	name := command.Flags().String("name", "", "the project's `name` (default: the folder's)")
	command.RunE = run(func(ctx context.Context, args []string) error {
		in, err := cloneOf(args)
		if err != nil {
			return err
		}
		in.Name = *name
		clone, err := call(ctx, a, wire.StartClone, in)
		if err != nil {
			return err
		}
		project, err := a.awaitClone(ctx, clone)
		_, _ = client.Call(context.WithoutCancel(ctx), a.client, wire.DropClone, wire.ByID{ID: clone.ID})
		if err != nil && ctx.Err() != nil {
			return errors.New("interrupted; the clone was stopped")
		} else if err != nil {
			return err
		}
		return a.showProject(project)
	})
	return command
}

func cloneOf(args []string) (in wire.NewClone, err error) {
	in.URL = args[0]
	if _, missing := os.Stat(in.URL); missing == nil {
		if in.URL, err = absoluteOne(in.URL); err != nil {
			return in, err
		}
	}
	if len(args) == 1 {
		in.Parent, err = absoluteOne(".")
		return in, err
	}
	dir, err := absoluteOne(args[1])
	in.Parent, in.Folder = filepath.Split(filepath.Clean(dir))
	return in, err
}

func (a *app) awaitClone(ctx context.Context, clone wire.Clone) (wire.Project, error) {
	progress := a.startProgress(clone.Stage)
	defer progress.stop()
	for clone.Project == nil {
		select {
		case <-ctx.Done():
		case <-time.After(frameTime):
		}
		clones, err := persist(ctx, a, wire.ListClones, wire.None{})
		if err != nil {
			return wire.Project{}, err
		}
		at := slices.IndexFunc(clones, func(other wire.Clone) bool { return other.ID == clone.ID })
		if at < 0 {
			return wire.Project{}, errors.New("the clone was stopped, from the window or by a restart of the daemon; run this again")
		}
		if clone = clones[at]; clone.Failure != "" {
			return wire.Project{}, errors.New(clone.Failure)
		}
		progress.set(fmt.Sprintf("%s %d%%", clone.Stage, clone.Percent))
	}
	return *clone.Project, nil
}
