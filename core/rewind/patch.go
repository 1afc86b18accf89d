package rewind

import (
	"cmp"
	"context"

	"osmia/core/git"
	"osmia/core/wire"
)

// Patch shows what a rewind would do to one file.
func (r Rewinds) Patch(ctx context.Context, in wire.RewindPatchQuery) (wire.Patch, error) {
	p, err := r.find(ctx, in.Target, in.To)
	if err != nil {
		return wire.Patch{}, err
	}
	rows := p.rowsIn(in.Folder)
	if len(rows) == 0 || rows[0].TreeBefore == "" {
		return wire.Patch{}, wire.Errorf(wire.NotFound, "%.300q has no snapshot from then; name a folder from the preview", in.Folder)
	}
	repo, now, err := r.Snapshots.Now(ctx, in.Folder)
	if err != nil {
		return wire.Patch{}, err
	}
	patches, err := git.Diff{Repo: repo, From: now, To: rows[0].TreeBefore}.Patches(ctx, []wire.FileName{{Path: in.Path}}, false)
	if len(patches) == 0 {
		return wire.Patch{}, cmp.Or(err, error(wire.Errorf(wire.NotFound, "%.300q is as it was then; look at the preview again", in.Path)))
	}
	return patches[0], err
}
