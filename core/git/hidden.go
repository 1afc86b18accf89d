package git

import (
	"context"
	"slices"
)

// HiddenEdits lists the files that differ from the last commit while skip-worktree or assume-unchanged
// keeps them out of the status. One that is not on disk, as in a sparse checkout, is no edit.
func (r Repo) HiddenEdits(ctx context.Context) (edited []string, err error) {
	listed, err := r.List(ctx, "ls-files", "-z", "-v")
	var hidden []string
	for _, record := range listed {
		// A tag in lower case means assume-unchanged.
		if tag, path := record[0], record[len("H "):]; (tag == 'S' || tag >= 'a') && r.Stat(path) != nil {
			hidden = append(hidden, path)
		}
	}
	if len(hidden) == 0 {
		return nil, err
	}
	last, err := Diff{Repo: r, From: Head}.pinned(ctx)
	if err != nil {
		return nil, err
	}
	for batch := range slices.Chunk(hidden, pathsAtOnce) {
		changes, err := r.againstDisk(ctx, last.From, batch)
		if err != nil {
			return nil, err
		}
		edited = append(edited, Paths(changes...)...)
	}
	return edited, nil
}
