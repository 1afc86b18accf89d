package changes

import (
	"context"
	"errors"

	"osmia/core/git"
	"osmia/core/wire"
)

// List lists a scope's files.
func (c *Changes) List(ctx context.Context, query wire.DiffQuery) (wire.ChangeList, error) {
	diff, err := c.diff(ctx, query)
	if why, ok := errors.AsType[incomparable](err); ok {
		return wire.ChangeList{Files: []wire.ChangedFile{}, Unavailable: why.Error()}, nil
	}
	if err != nil {
		return wire.ChangeList{}, err
	}
	return diff.List(ctx)
}

// Count counts the lines of a scope's files.
func (c *Changes) Count(ctx context.Context, query wire.DiffQuery) ([]wire.LineCount, error) {
	diff, err := c.diff(ctx, query)
	if _, ok := errors.AsType[incomparable](err); ok {
		return []wire.LineCount{}, nil
	}
	if err != nil {
		return nil, err
	}
	return diff.Counts(ctx)
}

// Patches reads some of a scope's patches.
func (c *Changes) Patches(ctx context.Context, query wire.PatchQuery) ([]wire.Patch, error) {
	diff, err := c.diff(ctx, query.DiffQuery)
	if err != nil {
		return nil, err
	}
	return diff.Patches(ctx, query.Files, query.Big)
}

// Sides reads one file at both ends of a scope.
func (c *Changes) Sides(ctx context.Context, query wire.SidesQuery) (wire.FileSides, error) {
	diff, err := c.diff(ctx, query.DiffQuery)
	if err != nil {
		return wire.FileSides{}, err
	}
	return diff.Sides(ctx, query.FileName)
}

func (c *Changes) diff(ctx context.Context, query wire.DiffQuery) (git.Diff, error) {
	if (query.Commit != "") != (query.Scope == wire.ScopeCommit) {
		return git.Diff{}, wire.Errorf(wire.Invalid, "a commit goes with the commit scope; give both or neither")
	}
	if query.Scope == wire.ScopeTurn {
		return c.turnDiff(ctx, query.FolderRef)
	}
	k, err := c.open(ctx, query.FolderRef)
	if err != nil {
		return git.Diff{}, err
	}
	switch query.Scope {
	case wire.ScopeStaged:
		return git.Diff{Repo: k.Repo, From: git.Head, To: git.Index}, nil
	case wire.ScopeCommit:
		return k.commitDiff(ctx, query.Commit)
	case wire.ScopeBranch:
		fork, err := k.forkPoint(ctx)
		return git.Diff{Repo: k.Repo, From: fork, To: git.Disk}, err
	default:
		return git.Diff{Repo: k.Repo, From: git.Head, To: git.Disk}, nil
	}
}

func (c *Changes) turnDiff(ctx context.Context, ref wire.FolderRef) (diff git.Diff, err error) {
	k, err := c.pick(ctx, ref)
	if err != nil {
		return diff, err
	}
	diff.Repo, diff.From, diff.To, err = c.Engine.Snapshots.Turn(ctx, k.thread.ID, k.folder)
	if wire.Is(err, wire.NotFound) {
		err = nothingToCompare("%v", err)
	}
	return diff, err
}

// commitDiff compares a commit with its first parent, so a merge shows what it brought in.
func (k checkout) commitDiff(ctx context.Context, name string) (git.Diff, error) {
	id := k.commitOf(ctx, name)
	if id == "" {
		return git.Diff{}, wire.Errorf(wire.NotFound, "the repository has no commit %.100q; see `osmia git commits %s`", name, k.thread.ID)
	}
	return git.Diff{Repo: k.Repo, From: k.commitOf(ctx, id+"^"), To: id}, nil
}
