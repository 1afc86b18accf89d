package workspace

import (
	"cmp"
	"context"
	"fmt"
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
	name := tidy(in.Name)
	if name == "" && len(folders) == 0 {
		return project, wire.Errorf(wire.Invalid, "a project needs a folder or a name; give one of them")
	}
	err = w.Store.Write(ctx, func(tx *store.Tx) error {
		rows, err := tx.ListProjects(ctx)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if slices.Equal(row.Folders, folders) && (name == "" || strings.EqualFold(name, row.Name)) {
				project = projectOf(row)
				return nil
			}
		}
		if name == "" {
			name = freeName(rows, folders[0])
		} else if err := checkName(rows, "", name); err != nil {
			return err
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
	err = w.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if project, err = findProject(ctx, tx.Queries, edit.Project); err != nil {
			return err
		}
		if name := tidy(edit.Name); name != "" {
			rows, err := tx.ListProjects(ctx)
			if err = cmp.Or(err, checkName(rows, project.ID, name)); err != nil {
				return err
			}
			project.Name = name
		}
		if project.Folders, err = w.editedFolders(project.Folders, edit); err != nil {
			return err
		}
		return tx.UpdateProject(ctx, store.UpdateProjectParams{ID: project.ID, Name: project.Name, Folders: project.Folders})
	})
	return project, err
}

func (w Workspaces) editedFolders(held []string, edit wire.ProjectEdit) ([]string, error) {
	list := held
	if edit.Folders != nil {
		list, edit.Add = nil, slices.Concat(edit.Folders, edit.Add)
	}
	list, err := w.change(list, held, edit.FolderChanges)
	if err != nil || edit.Primary == "" {
		return list, err
	}
	if _, err := w.canonical([]string{edit.Primary}); err != nil {
		return nil, err
	}
	return w.change(nil, list, wire.FolderChanges{Add: slices.Concat([]string{edit.Primary}, list)})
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

func tidy(name string) string { return strings.Join(strings.Fields(name), " ") }

// checkName keeps names distinct, in any case, so that each one means a single project.
func checkName(rows []store.Project, self, name string) error {
	for _, row := range rows {
		if row.ID != self && strings.EqualFold(row.Name, name) {
			return wire.Errorf(wire.Conflict, "there is already a project called %q; choose another name", row.Name)
		}
	}
	return nil
}

// freeName is the folder's name, then that with its parent's, then that with a number.
func freeName(rows []store.Project, folder string) string {
	base := cmp.Or(tidy(filepath.Base(folder)), "Project")
	name := base
	for try := 1; checkName(rows, "", name) != nil; try++ {
		if name = fmt.Sprintf("%s %d", base, try); try == 1 {
			name = fmt.Sprintf("%s (%s)", base, tidy(filepath.Base(filepath.Dir(folder))))
		}
	}
	return name
}
