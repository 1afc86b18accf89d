package changes

import (
	"context"
	"errors"

	"osmia/core/git"
	"osmia/core/wire"
)

// Whole is all of a thread's work: the branch scope, or what is uncommitted where the branch has no base.
func (c *Changes) Whole(ctx context.Context, ref wire.FolderRef) (git.Diff, error) {
	diff, err := c.diff(ctx, wire.DiffQuery{FolderRef: ref, Scope: wire.ScopeBranch})
	if _, ok := errors.AsType[incomparable](err); ok {
		return c.diff(ctx, wire.DiffQuery{FolderRef: ref})
	}
	return diff, err
}
