package workspace

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"osmia/core/git"
	"osmia/core/store"
	"osmia/core/wire"
)

// stagePrefix begins the name of a folder that is still being filled.
const stagePrefix = ".osmia-making-"

// CreateProject makes a folder and adds it as a project.
func (w Workspaces) CreateProject(ctx context.Context, in wire.NewFolder) (wire.Project, error) {
	dir, err := w.vacant(ctx, in.Dir, in.Name)
	if err != nil {
		return wire.Project{}, err
	}
	return w.makeProject(ctx, dir, in.Name, func(stage string) error {
		if !in.Git {
			return nil
		}
		var repo git.Repo
		if repo, err = w.Git.At(ctx, stage); err == nil {
			_, err = repo.Run(ctx, "init", "--quiet")
		}
		return err
	})
}

// vacant checks, before any work, that a project could be made there under that name.
func (w Workspaces) vacant(ctx context.Context, typed, name string) (string, error) {
	dir, err := w.spell(typed)
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(dir); err == nil {
		return "", wire.Errorf(wire.Conflict, "%s exists already; choose another name, or add it as it is", dir)
	}
	rows, err := w.Store.ListProjects(ctx)
	return dir, cmp.Or(err, checkName(rows, "", tidy(name)), CheckFolder(nearest(dir)))
}

// makeProject fills a hidden folder nearby and then renames it, so dir is whole or absent.
// A note in the state folder lets the next daemon remove what a crash leaves.
func (w Workspaces) makeProject(ctx context.Context, dir, name string, fill func(stage string) error) (wire.Project, error) {
	id := store.NewID()
	stage := filepath.Join(nearest(dir), stagePrefix+id)
	if err := store.WriteFile(w.stageNote(id), stage); err != nil {
		return wire.Project{}, err
	}
	defer w.unstage(id)
	if err := os.Mkdir(stage, 0o777); err != nil {
		return wire.Project{}, cannotMake(dir, err)
	}
	if err := fill(stage); err != nil {
		return wire.Project{}, err
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(dir), 0o777), os.Rename(stage, dir)); err != nil {
		return wire.Project{}, cannotMake(dir, err)
	}
	ctx = context.WithoutCancel(ctx)
	project, err := w.AddProject(ctx, wire.NewProject{Name: name, Folders: []string{dir}})
	if wire.Is(err, wire.Conflict) {
		// The name was taken meanwhile.
		return w.AddProject(ctx, wire.NewProject{Folders: []string{dir}})
	}
	return project, err
}

func cannotMake(dir string, err error) error {
	return wire.Errorf(wire.Invalid, "%s cannot be made (%v); choose another place", dir, cmp.Or(errors.Unwrap(err), err))
}

func (w Workspaces) stageNote(id string) string { return w.Home.State("making", id) }

// unstage keeps the note until the folder is gone.
func (w Workspaces) unstage(id string) {
	stage, err := os.ReadFile(w.stageNote(id))
	if err == nil && strings.HasSuffix(string(stage), "/"+stagePrefix+id) {
		err = os.RemoveAll(string(stage))
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		_ = os.Remove(w.stageNote(id))
	}
}
