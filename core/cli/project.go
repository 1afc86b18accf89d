package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) projectCommand() *cobra.Command {
	return group("project", "Add and manage the folders that agents work in",
		a.projectAddCommand(),
		&cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List the projects", Example: "  osmia project list", RunE: run(a.listProjects)},
		a.projectEditCommand(),
		&cobra.Command{
			Use: "rm PROJECT", Short: "Remove a project and its rules; its threads and folders stay",
			Example: "  osmia project rm shop", ValidArgsFunction: positions(a.projects()), RunE: run(a.removeProject),
		})
}

func (a *app) projectAddCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "add DIR...", Short: "Add folders as a project; the first is the primary",
		Example: "  osmia project add .\n  osmia project add ~/code/api ~/code/web --name shop", ValidArgsFunction: folders,
	}
	name := command.Flags().String("name", "", "the project's `name` (default: the primary folder's)")
	command.RunE = run(func(ctx context.Context, args []string) error {
		dirs, err := absolute(args...)
		if err != nil {
			return err
		}
		project, err := persist(ctx, a, wire.AddProject, wire.NewProject{Name: *name, Folders: dirs})
		if err != nil {
			return err
		}
		return a.showProject(project)
	})
	return command
}

func (a *app) projectEditCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "edit PROJECT", Short: "Rename a project or replace its folders",
		Example:           "  osmia project edit shop --name store\n  osmia project edit shop --folder ~/code/api --folder ~/code/app",
		ValidArgsFunction: positions(a.projects()),
	}
	name := command.Flags().String("name", "", "the new `name`")
	given := command.Flags().StringArray("folder", nil, "a `folder` of the new list; repeat it for each, the primary first")
	completeFlag(command, "folder", folders)
	command.MarkFlagsOneRequired("name", "folder")
	command.RunE = run(func(ctx context.Context, args []string) error {
		dirs, err := absolute(*given...)
		if err != nil {
			return err
		}
		project, err := call(ctx, a, wire.EditProject, wire.ProjectEdit{ProjectRef: wire.ProjectRef{Project: args[0]}, Name: *name, Folders: dirs})
		if err != nil {
			return err
		}
		return a.showProject(project)
	})
	return command
}

func (a *app) showProject(p wire.Project) error {
	return a.show(p, "Project %s (%s): %s", p.Name, p.ID, strings.Join(p.Folders, ", "))
}

func (a *app) listProjects(ctx context.Context, _ []string) error {
	projects, err := persist(ctx, a, wire.ListProjects, wire.None{})
	if err != nil {
		return err
	}
	return list(a, projects, table[wire.Project]{
		headings: []string{"ID", "NAME", "FOLDERS"},
		row: func(p wire.Project) []cell {
			return []cell{{text: p.ID}, {p.Name, bold}, {text: strings.Join(p.Folders, ", ")}}
		},
		empty: "No projects yet. Add one with `osmia project add DIR`.",
	})
}

func (a *app) removeProject(ctx context.Context, args []string) error {
	// An edit that sets nothing looks the project up, by the daemon's own rules for names and prefixes.
	project, err := persist(ctx, a, wire.EditProject, wire.ProjectEdit{ProjectRef: wire.ProjectRef{Project: args[0]}})
	if err != nil {
		return err
	}
	if _, err := call(ctx, a, wire.RemoveProject, wire.ProjectRef{Project: project.ID}); err != nil {
		return err
	}
	return a.show(project, "Removed project %s. Its threads and folders stay.", project.Name)
}
