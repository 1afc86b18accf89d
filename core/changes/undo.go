package changes

import (
	"context"
	"slices"
	"strings"

	"osmia/core/git"
	"osmia/core/store"
	"osmia/core/wire"
)

// Undo brings back a discard's files, and what was staged of them.
func (c *Changes) Undo(ctx context.Context, in wire.DiscardUndo) (wire.Discard, error) {
	return edit(ctx, c, in.FolderRef, func(ctx context.Context, k checkout) (none wire.Discard, err error) {
		rows, err := c.Engine.Store.DiscardsOf(ctx, k.thread.ID, k.Dir)
		if err != nil {
			return none, err
		}
		at := slices.IndexFunc(rows, func(row store.Discard) bool { return strings.HasPrefix(row.ID, in.ID) })
		if at < 0 {
			return none, wire.Errorf(wire.NotFound, "there is no such discard to undo; see `osmia git discards %s`", k.thread.ID)
		}
		row := rows[at]
		files := map[string]keptFile{}
		for _, file := range store.Decode[[]keptFile](row.Files) {
			path, _ := git.Unspell(file.Path)
			files[path] = file
		}
		if err := c.makeWay(ctx, k, files, in.Force); err != nil {
			return none, err
		}
		if err := k.bringBack(ctx, c.archive(row.ID), files); err != nil {
			return none, err
		}
		return discardOf(row), c.forget(ctx, row.ID)
	})
}

// makeWay deals with the files that have changed since they were discarded.
func (c *Changes) makeWay(ctx context.Context, k checkout, files map[string]keptFile, force bool) error {
	paths := keptPaths(files, func(keptFile) bool { return true })
	status, err := k.Status(ctx)
	if err != nil {
		return err
	}
	committed, err := k.Entries(ctx, status.Head, paths)
	if err != nil {
		return err
	}
	if err := k.checkRoom(keptPaths(files, keptFile.wasOnDisk), paths); err != nil {
		return err
	}
	uncommitted := git.Paths(status.Changes...)
	changed := slices.DeleteFunc(paths, func(path string) bool {
		now, was := k.Stamp(path), files[path]
		asLeft := !holds(uncommitted, path) && committed.Of(path) == was.Committed && (now != "") == was.Committed.Exists()
		// After a crash, the discard may never have reached the file.
		return asLeft || now == was.Stamp
	})
	if len(changed) == 0 {
		return nil
	}
	if !force {
		return wire.Errorf(wire.Conflict, "%s changed after the discard; undo it with --force, which keeps the newer work as a discard of its own", some(spelled(changed)))
	}
	_, err = c.putAside(ctx, k, status, changed)
	return err
}

func (f keptFile) wasOnDisk() bool { return f.Stamp != "" }

func keptPaths(files map[string]keptFile, wanted func(keptFile) bool) (paths []string) {
	for path, file := range files {
		if wanted(file) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
