package changes

import (
	"context"
	"path/filepath"
	"slices"

	"osmia/core/git"
	"osmia/core/wire"
)

// Stage moves files into or out of the next commit.
func (c *Changes) Stage(ctx context.Context, in wire.Staging) (wire.None, error) {
	return edit(ctx, c, in.FolderRef, func(ctx context.Context, k checkout) (none wire.None, err error) {
		status, chosen, err := k.choose(ctx, in.FileChoice)
		if err != nil {
			return none, err
		}
		if !in.Unstage && !in.All && !slices.ContainsFunc(chosen, canCommit) {
			return none, wire.Errorf(wire.Conflict, "%s is a repository of its own; commit there first, or add it with `git submodule add`", git.Spell(chosen[0].Path))
		}
		if !in.Unstage {
			return none, k.stage(ctx, chosen)
		}
		return none, k.Unstage(ctx, status.Head, git.Paths(where(chosen, isStaged)...))
	})
}

func where(changes []git.Change, wanted func(git.Change) bool) []git.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool { return !wanted(c) })
}

func isStaged(c git.Change) bool     { return c.Staged != "" }
func isConflicted(c git.Change) bool { return c.Status == wire.FileConflicted }
func canCommit(c git.Change) bool    { return !c.Inert }

// choose finds the uncommitted changes that a client names.
func (k checkout) choose(ctx context.Context, choice wire.FileChoice) (status git.Status, chosen []git.Change, err error) {
	if choice.All == (len(choice.Paths) > 0) {
		return status, nil, wire.Errorf(wire.Invalid, "name some files, or ask for all of them, but not both")
	}
	if status, err = k.Status(ctx); err != nil || choice.All {
		return status, status.Changes, err
	}
	matched := map[string]bool{}
	for _, spelled := range choice.Paths {
		path, err := git.Unspell(spelled)
		if err != nil {
			return status, nil, err
		}
		matched[path] = false
	}
	for _, change := range k.PairMoves(ctx, status) {
		if markNamed(matched, change) {
			chosen = append(chosen, change)
		}
	}
	for path, found := range matched {
		if !found {
			return status, nil, wire.Errorf(wire.NotFound, "%.300q has no uncommitted change; see `osmia diff %s`", path, k.thread.ID)
		}
	}
	return status, chosen, nil
}

// markNamed marks the names that mean a change: its paths, and the folders around them.
func markNamed(names map[string]bool, change git.Change) (named bool) {
	for _, path := range git.Paths(change) {
		for last := ""; path != last; last, path = path, filepath.Dir(path) {
			if _, asked := names[path]; asked {
				names[path], named = true, true
			}
		}
	}
	return named
}

// stage takes exact paths. `git add` would match each against every file, which takes minutes for thousands.
func (k checkout) stage(ctx context.Context, changes []git.Change) error {
	var gone, present []string
	for _, c := range where(changes, canCommit) {
		if c.From != "" && k.Stamp(c.From) == "" {
			gone = append(gone, c.From)
		}
		if !c.New.Exists() {
			gone = append(gone, c.Path)
		} else if c.Staged != wire.StagedAll {
			present = append(present, c.Path)
		}
	}
	if _, err := k.OnPaths(ctx, gone, "update-index", "--force-remove"); err != nil {
		return err
	}
	_, err := k.OnPaths(ctx, present, "update-index", "--add", "--remove", "--replace")
	return err
}

func spelled(paths []string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = git.Spell(path)
	}
	return names
}
