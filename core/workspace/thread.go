package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"osmia/core/store"
	"osmia/core/wire"
)

// Workspace is where a thread works.
type Workspace struct {
	Project string
	// Folders begins with the working directory.
	Folders []string
	// Private means that Osmia made that directory for this thread.
	Private bool
}

// Prepare chooses a new thread's workspace. Only the owner may add a folder by naming it.
func (w Workspaces) Prepare(ctx context.Context, thread string, in wire.NewThread, mayAdd bool) (Workspace, error) {
	var project wire.Project
	var err error
	switch {
	case in.Project != "" && in.Dir != "":
		err = wire.Errorf(wire.Invalid, "a thread starts in a project or in a folder; give only one of them")
	case in.Base+in.Commit != "" && !in.Worktree:
		err = wire.Errorf(wire.Invalid, "a base is where a worktree starts; add --worktree, or leave the base out")
	case in.Project != "":
		project, err = w.Project(ctx, in.Project)
	case in.Dir != "":
		project, err = w.projectAt(ctx, in.Dir, mayAdd)
	}
	if err != nil {
		return Workspace{}, err
	}
	if len(project.Folders) > 0 {
		return Workspace{Project: project.ID, Folders: project.Folders}, CheckFolder(project.Folders[0])
	}
	if in.Worktree {
		return Workspace{}, wire.Errorf(wire.Invalid, "a worktree needs a git repository; give a project that has one, or its folder")
	}
	dir := w.privateFolder(thread)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Workspace{}, err
	}
	dir, err = filepath.EvalSymlinks(dir)
	return Workspace{Project: project.ID, Folders: []string{dir}, Private: true}, err
}

func (w Workspaces) privateFolder(thread string) string { return w.Home.Work("threads", thread) }

func (w Workspaces) projectAt(ctx context.Context, dir string, mayAdd bool) (wire.Project, error) {
	folders, err := w.canonical([]string{dir})
	if err != nil {
		return wire.Project{}, err
	}
	projects, err := w.Projects(ctx)
	if err != nil {
		return wire.Project{}, err
	}
	// The project of that folder alone is the best match: any other would grant more.
	var best wire.Project
	for _, project := range projects {
		if len(project.Folders) > 0 && project.Folders[0] == folders[0] && (best.ID == "" || len(project.Folders) < len(best.Folders)) {
			best = project
		}
	}
	switch {
	case best.ID != "":
		return best, nil
	case !mayAdd:
		return best, wire.Errorf(wire.Forbidden, "an agent cannot add a folder; ask the owner to run `osmia project add %s`", folders[0])
	default:
		return w.AddProject(ctx, wire.NewProject{Folders: folders})
	}
}

// FoldersOf lists the folders of a thread or a project. There may be none.
func (w Workspaces) FoldersOf(ctx context.Context, place wire.Place) ([]string, error) {
	if place.Thread == "" && place.Project == "" {
		return nil, nil
	}
	if place.Thread == "" {
		project, err := w.Project(ctx, place.Project)
		return project.Folders, err
	}
	id, err := w.Store.Resolve(ctx, store.Threads, place.Thread)
	if err != nil {
		return nil, err
	}
	return w.Store.ThreadFolders(ctx, id)
}

// ownFolder is the private folder that would go with a thread, or empty. A fork shares its original's,
// and one that another thread or a project has been given stays.
func (w Workspaces) ownFolder(ctx context.Context, thread store.Thread) (string, error) {
	if !thread.Private {
		return "", nil
	}
	// Its name is a thread's id, so any path that holds that is the folder or lies under it.
	name := filepath.Base(thread.Folders[0])
	if sharers, err := w.Store.CountSharers(ctx, name, thread.ID); err != nil || sharers > 0 {
		return "", err
	}
	if project, err := projectUsing(ctx, w.Store.Queries, thread.Folders[0]); err != nil || project != "" {
		return "", err
	}
	return w.privateFolder(name), nil
}

// CheckDisposable refuses if deleting the thread would delete files.
func (w Workspaces) CheckDisposable(ctx context.Context, thread store.Thread) error {
	dir, err := w.ownFolder(ctx, thread)
	if dir == "" {
		return err
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if len(entries) > 0 {
		return wire.Errorf(wire.Conflict, "the thread's private folder, %s, holds files such as %q that would be deleted; keep the thread in the archive, or delete it with --force",
			dir, entries[0].Name())
	}
	return err
}

// Dispose removes the folder that Prepare made for a thread, unless another thread or a project has it.
func (w Workspaces) Dispose(ctx context.Context, thread store.Thread) error {
	dir, err := w.ownFolder(ctx, thread)
	if dir == "" {
		return err
	}
	return os.RemoveAll(dir)
}
