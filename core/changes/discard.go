package changes

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"osmia/core/git"
	"osmia/core/store"
	"osmia/core/wire"
)

// discardLife is how long a discard can be undone.
const discardLife = 30 * 24 * time.Hour

// keptFile is how a discarded path stood. Its bytes, if it was on disk, are in the discard's archive.
type keptFile struct {
	// Path is spelled for JSON.
	Path      string    `json:"path"`
	Stamp     string    `json:"stamp,omitempty"`
	Committed git.Entry `json:"committed,omitzero"`
	// Staged says that the index differed from the commit. Index is then what it held, if anything.
	Staged bool        `json:"staged,omitempty"`
	Index  []git.Entry `json:"index,omitempty"`
}

func discardOf(row store.Discard) wire.Discard {
	discard := wire.Discard{ID: row.ID, Time: time.UnixMilli(row.Created), Paths: []string{}}
	for _, file := range store.Decode[[]keptFile](row.Files) {
		discard.Paths = append(discard.Paths, file.Path)
	}
	return discard
}

// Discard puts files back as they are in the last commit. Their copy is on disk before one is touched.
func (c *Changes) Discard(ctx context.Context, in wire.FileChoice) (wire.Discard, error) {
	return edit(ctx, c, in.FolderRef, func(ctx context.Context, k checkout) (discard wire.Discard, err error) {
		status, chosen, err := k.choose(ctx, in)
		if err != nil {
			return discard, err
		}
		skipped := spelled(git.Paths(where(chosen, isRepository)...))
		switch chosen = slices.DeleteFunc(slices.Clone(chosen), isRepository); {
		case len(chosen) == 0 && len(skipped) > 0:
			return discard, wire.Errorf(wire.Conflict, "%s is a repository of its own; discard its changes with git there", skipped[0])
		case len(chosen) == 0:
			return discard, wire.Errorf(wire.Conflict, "there is nothing to discard; see `osmia diff %s`", k.thread.ID)
		}
		discard, err = c.putAside(ctx, k, status, git.Paths(chosen...))
		discard.Skipped = skipped
		return discard, err
	})
}

func isRepository(c git.Change) bool { return c.Old.IsSubmodule() || c.New.IsSubmodule() }

// putAside discards some sorted paths.
func (c *Changes) putAside(ctx context.Context, k checkout, status git.Status, paths []string) (none wire.Discard, err error) {
	committed, err := k.Entries(ctx, status.Head, paths)
	if err != nil {
		return none, err
	}
	restored := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return committed[path] == nil })
	if err := k.checkRoom(restored, paths); err != nil {
		return none, err
	}
	files, err := k.note(ctx, status, paths, committed)
	if err != nil {
		return none, err
	}
	row, err := c.keep(ctx, k, paths, files)
	if err != nil {
		return none, err
	}
	for i, path := range paths {
		if k.Stamp(path) != files[i].Stamp {
			return none, errors.Join(wire.Errorf(wire.Conflict, "%s is being written, so nothing was discarded; wait for the agent or stop it", files[i].Path), c.forget(ctx, row.ID))
		}
	}
	if err := k.SetIndex(ctx, paths, committed); err != nil {
		return none, errors.Join(err, c.forget(ctx, row.ID))
	}
	if err = k.clear(paths, committed); err == nil {
		_, err = k.OnPaths(ctx, restored, "checkout-index", "--force", "--index")
	}
	if err != nil {
		return none, wire.Errorf(wire.Conflict, "the discard stopped part way (%.500v); bring the files back with `osmia git undo %s`", err, k.thread.ID)
	}
	return discardOf(row), nil
}

func (k checkout) note(ctx context.Context, status git.Status, paths []string, committed git.Entries) ([]keptFile, error) {
	staged := git.Paths(where(status.Changes, func(c git.Change) bool { return isStaged(c) || isConflicted(c) })...)
	index, err := k.Entries(ctx, git.Index, slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !holds(staged, path) }))
	files := make([]keptFile, len(paths))
	for i, path := range paths {
		files[i] = keptFile{Path: git.Spell(path), Stamp: k.Stamp(path), Committed: committed.Of(path), Staged: holds(staged, path), Index: index[path]}
	}
	return files, err
}

func holds(sorted []string, path string) bool {
	_, found := slices.BinarySearch(sorted, path)
	return found
}

// checkRoom refuses if writing files would destroy one that is not among those going, such as
// an ignored file in a folder that has taken a file's place.
func (k checkout) checkRoom(written, going []string) error {
	for _, path := range written {
		blocker := ""
		for dir := filepath.Dir(path); dir != "."; dir = filepath.Dir(dir) {
			if info := k.Stat(dir); info != nil && !info.IsDir() && !holds(going, dir) {
				blocker = dir
			}
		}
		if info := k.Stat(path); info != nil && info.IsDir() {
			_ = fs.WalkDir(os.DirFS(k.Dir), path, func(inside string, entry fs.DirEntry, err error) error {
				if err != nil || !entry.IsDir() && !holds(going, inside) {
					blocker = inside
					return fs.SkipAll
				}
				return nil
			})
		}
		if blocker != "" {
			return wire.Errorf(wire.Conflict, "%s is in the way of %s; move it first", git.Spell(blocker), git.Spell(path))
		}
	}
	return nil
}

// clear removes the files that are not to be replaced, and the folders that this empties.
func (k checkout) clear(paths []string, replaced git.Entries) error {
	root, err := os.OpenRoot(k.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, path := range paths {
		if replaced[path] != nil || k.Stamp(path) == "" {
			continue
		}
		if err := root.Remove(path); err != nil {
			return err
		}
		// The thread's own folder stays, even empty.
		for dir := filepath.Dir(path); dir != "." && filepath.Join(k.Dir, dir) != k.folder && root.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
	}
	return nil
}

// Discards lists what can be undone.
func (c *Changes) Discards(ctx context.Context, ref wire.FolderRef) ([]wire.Discard, error) {
	discards := []wire.Discard{}
	k, err := c.open(ctx, ref)
	if _, ok := errors.AsType[incomparable](err); ok {
		return discards, nil
	}
	if err != nil {
		return nil, err
	}
	rows, err := c.Engine.Store.DiscardsOf(ctx, k.thread.ID, k.Dir)
	for _, row := range rows {
		discards = append(discards, discardOf(row))
	}
	return discards, err
}
