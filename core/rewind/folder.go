package rewind

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osmia/core/git"
	"osmia/core/snapshot"
	"osmia/core/store"
	"osmia/core/wire"
)

// folder is one of a thread's folders, beside how it was.
type folder struct {
	dir  string
	then store.Snapshot
	now  snapshot.Shot
	// shared says that it is not the conversation's alone.
	shared bool
	files  []file
	// restored is the paths that the rewind writes or removes.
	restored []string
}

type file struct {
	wire.RewindFile
	// change is from now to then.
	change snapshot.Change
}

// survey compares a folder with the first of its rows.
func (r Rewinds) survey(ctx context.Context, thread string, rows []store.Snapshot) (f folder, err error) {
	f = folder{dir: rows[0].Folder, then: rows[0]}
	if f.now, err = r.Snapshots.Capture(ctx, f.dir); err != nil {
		return f, err
	}
	changes, err := r.Snapshots.Compare(ctx, f.dir, f.now.Tree, f.then.TreeBefore)
	if err != nil {
		return f, err
	}
	left, err := r.untouchable(ctx, f, changes)
	if err != nil {
		return f, err
	}
	others := strangers{Rewinds: r, thread: thread, dir: f.dir, wrote: map[string]string{}}
	if err := others.find(ctx, rows, f.now.Tree); err != nil {
		return f, err
	}
	f.shared = others.agents
	for _, change := range changes {
		listed := wire.RewindFile{Folder: f.dir, Path: git.Spell(change.Path), Action: actionFor(change)}
		if listed.Why = left[change.Path]; listed.Why != "" {
			listed.Action = wire.RewindLeave
			delete(left, change.Path)
		} else {
			listed.Why, listed.Others = others.wrote[change.Path], others.wrote[change.Path] != ""
		}
		f.files = append(f.files, file{listed, change})
	}
	for _, path := range f.now.Skipped {
		if why := left[path]; why != "" {
			f.files = append(f.files, file{RewindFile: wire.RewindFile{Folder: f.dir, Path: git.Spell(path), Action: wire.RewindLeave, Why: why}})
		}
	}
	return f, nil
}

func actionFor(change snapshot.Change) wire.RewindAction {
	switch (snapshot.Entry{}) {
	case change.To:
		return wire.RewindDelete
	case change.From:
		return wire.RewindRecreate
	default:
		return wire.RewindRevert
	}
}

// untouchable says, by path, why a file must be left: it is missing from one of the trees, but not for being absent.
func (r Rewinds) untouchable(ctx context.Context, f folder, changes []snapshot.Change) (map[string]string, error) {
	left, skippedThen := map[string]string{}, map[string]bool{}
	for _, path := range git.SplitPaths(f.then.Skipped) {
		skippedThen[path] = true
	}
	var clones, removals []string
	for _, path := range f.now.Skipped {
		if isRepository := strings.HasSuffix(path, "/"); !isRepository && !skippedThen[path] {
			left[path] = "It is over 10 MB, or cannot be read."
		} else if isRepository && !skippedThen[path] {
			clones = append(clones, path)
		}
	}
	// On a Mac, a file that is in the way may be the same one, renamed to another case.
	going := map[string]bool{}
	for _, change := range changes {
		if actionFor(change) == wire.RewindDelete {
			going[strings.ToLower(change.Path)] = true
		}
	}
	for _, change := range changes {
		path := change.Path
		switch action := actionFor(change); {
		case left[path] != "":
		case action == wire.RewindRecreate:
			if info, err := os.Lstat(filepath.Join(f.dir, path)); err == nil && !info.IsDir() && !behindLink(f.dir, path) && !going[strings.ToLower(path)] {
				left[path] = "It is ignored now."
			}
		case action != wire.RewindDelete:
		case skippedThen[path]:
			left[path] = "It was over 10 MB then, or could not be read."
		case slices.ContainsFunc(clones, func(dir string) bool { return strings.HasPrefix(path, dir) }):
			left[path] = "It is in a repository that was made since."
		default:
			removals = append(removals, path)
		}
	}
	ignored, err := r.Snapshots.IgnoredIn(ctx, f.dir, f.then.TreeBefore, removals)
	for _, path := range ignored {
		left[path] = "It was ignored then."
	}
	return left, err
}

// behindLink reports whether a link stands where one of a path's folders was.
func behindLink(root, path string) bool {
	for dir := filepath.Dir(path); dir != "."; dir = filepath.Dir(dir) {
		if _, err := os.Readlink(filepath.Join(root, dir)); err == nil {
			return true
		}
	}
	return false
}
