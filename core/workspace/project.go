package workspace

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"osmia/core/store"
	"osmia/core/wire"
)

// AddProject adds folders as a project, or returns the project that they already are.
func (w Workspaces) AddProject(ctx context.Context, in wire.NewProject) (project wire.Project, err error) {
	folders, err := w.canonical(in.Folders)
	if err != nil {
		return project, err
	}
	name := strings.TrimSpace(in.Name)
	if name == "" && len(folders) == 0 {
		return project, wire.Errorf(wire.Invalid, "a project needs a folder or a name; give one of them")
	}
	err = w.Store.Write(ctx, func(tx *store.Tx) error {
		rows, err := tx.ListProjects(ctx)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if slices.Equal(row.Folders, folders) && (name == "" || name == row.Name) {
				project = projectOf(row)
				return nil
			}
		}
		if name == "" {
			name = filepath.Base(folders[0])
		}
		project = wire.Project{ID: store.NewID(), Name: name, Folders: folders}
		return tx.AddProject(ctx, store.AddProjectParams{ID: project.ID, Name: name, Folders: folders})
	})
	return project, err
}

// Project finds a project by id, name or prefix.
func (w Workspaces) Project(ctx context.Context, ref string) (wire.Project, error) {
	return findProject(ctx, w.Store.Queries, ref)
}

func findProject(ctx context.Context, q *store.Queries, ref string) (wire.Project, error) {
	id, err := q.Resolve(ctx, store.Projects, ref)
	if err != nil {
		return wire.Project{}, err
	}
	row, err := q.GetProject(ctx, id)
	return projectOf(row), err
}

// Projects lists the projects by name.
func (w Workspaces) Projects(ctx context.Context) ([]wire.Project, error) {
	rows, err := w.Store.ListProjects(ctx)
	projects := make([]wire.Project, len(rows))
	for i, row := range rows {
		projects[i] = projectOf(row)
	}
	return projects, err
}

// EditProject changes a project. Threads that have started keep their folders.
func (w Workspaces) EditProject(ctx context.Context, edit wire.ProjectEdit) (project wire.Project, err error) {
	folders, err := w.canonical(edit.Folders)
	if err != nil {
		return project, err
	}
	err = w.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if project, err = findProject(ctx, tx.Queries, edit.Project); err != nil {
			return err
		}
		project.Name = cmp.Or(strings.TrimSpace(edit.Name), project.Name)
		if edit.Folders != nil {
			project.Folders = folders
		}
		return tx.UpdateProject(ctx, store.UpdateProjectParams{ID: project.ID, Name: project.Name, Folders: project.Folders})
	})
	return project, err
}

// RemoveProject forgets a project and its rules.
func (w Workspaces) RemoveProject(ctx context.Context, ref string) error {
	return w.Store.Write(ctx, func(tx *store.Tx) error {
		id, err := tx.Resolve(ctx, store.Projects, ref)
		if err != nil {
			return err
		}
		return tx.DeleteProject(ctx, id)
	})
}

func projectOf(row store.Project) wire.Project {
	return wire.Project{ID: row.ID, Name: row.Name, Folders: row.Folders}
}
