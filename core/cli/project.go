package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) projectCommand() *cobra.Command {
	return group("project", "Add and manage the folders that agents work in",
		a.projectAddCommand(), a.projectCloneCommand(), a.projectNewCommand(),
		&cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List the projects", Example: "  osmia project list", RunE: run(a.listProjects)},
		a.projectEditCommand(), a.projectConfigCommand(),
		&cobra.Command{
			Use: "rm PROJECT", Short: "Remove a project and its rules; its threads and folders stay",
			Example: "  osmia project rm shop", ValidArgsFunction: positions(a.projects()), RunE: run(a.removeProject),
		})
}

func (a *app) projectAddCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "add [DIR...]", Short: "Add folders as a project; the first is the primary",
		Example: "  osmia project add .\n  osmia project add ~/code/api ~/code/web --name shop\n  osmia project add --name ideas    # no folder: each thread gets a private one", ValidArgsFunction: folders,
	}
	name := command.Flags().String("name", "", "the project's `name` (default: the primary folder's)")
	command.RunE = run(func(ctx context.Context, args []string) error {
		if len(args) == 0 && *name == "" {
			return usagef("DIR is missing (a project with no folder needs --name)")
		}
		dirs, err := absolute(args...)
		if err != nil {
			return err
		}
		project, err := persist(ctx, a, wire.AddProject, wire.NewProject{Name: *name, Folders: append([]string{}, dirs...)})
		if err != nil {
			return err
		}
		return a.showProject(project)
	})
	return command
}

func (a *app) projectEditCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "edit PROJECT", Short: "Rename a project or change its folders; its threads keep theirs",
		Example:           "  osmia project edit shop --name store\n  osmia project edit shop --add ~/code/app --remove ~/code/web\n  osmia project edit shop --primary ~/code/app",
		ValidArgsFunction: positions(a.projects()),
	}
	var edit wire.ProjectEdit
	flags := command.Flags()
	flags.StringVar(&edit.Name, "name", "", "the new `name`")
	flags.StringArrayVar(&edit.Folders, "folder", nil, "a `folder` of a whole new list; repeat it for each, the primary first")
	flags.StringArrayVar(&edit.Add, "add", nil, "a `folder` to add")
	flags.StringArrayVar(&edit.Remove, "remove", nil, "a `folder` to take out of the project; it stays on disk")
	flags.StringVar(&edit.Primary, "primary", "", "the `folder` that new threads work in")
	for _, flag := range []string{"folder", "add", "remove", "primary"} {
		completeFlag(command, flag, folders)
	}
	command.MarkFlagsOneRequired("name", "folder", "add", "remove", "primary")
	command.RunE = run(func(ctx context.Context, args []string) (err error) {
		for _, list := range []*[]string{&edit.Folders, &edit.Add, &edit.Remove} {
			if *list, err = absolute(*list...); err != nil {
				return err
			}
		}
		if flags.Changed("primary") {
			if edit.Primary, err = absoluteOne(edit.Primary); err != nil {
				return err
			}
		}
		edit.Project = args[0]
		project, err := call(ctx, a, wire.EditProject, edit)
		if err != nil {
			return err
		}
		return a.showProject(project)
	})
	return command
}

func (a *app) showProject(p wire.Project) error {
	return a.show(p, "Project %s (%s): %s", p.Name, p.ID, cmp.Or(strings.Join(p.Folders, ", "), "no folders"))
}

// findProject looks a project up with an edit that sets nothing, by the daemon's own rules for names and prefixes.
func (a *app) findProject(ctx context.Context, ref string) (wire.Project, error) {
	return persist(ctx, a, wire.EditProject, wire.ProjectEdit{ProjectRef: wire.ProjectRef{Project: ref}})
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
	project, err := a.findProject(ctx, args[0])
	if err != nil {
		return err
	}
	if _, err := call(ctx, a, wire.RemoveProject, wire.ProjectRef{Project: project.ID}); err != nil {
		return err
	}
	return a.show(project, "Removed project %s. Its threads and folders stay.", project.Name)
}
