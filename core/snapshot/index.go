package snapshot

import (
	"context"
	"slices"
	"strings"

	"osmia/core/git"
	"osmia/core/wire"
)

// unstage takes out of the owner's index what a restore is about to take off the disk, which the next
// commit would otherwise bring back. A staged version that is not the disk's stays, since no snapshot has it.
func (f *folder) unstage(ctx context.Context, due []Change) error {
	if len(due) == 0 || !f.inRepository(ctx) {
		return nil
	}
	place, err := f.theirs.Run(ctx, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return err
	}
	top, prefix, _ := strings.Cut(place, "\n")
	repo, restored := f.theirs.In(top), map[string]bool{}
	for _, change := range due {
		restored[prefix+change.Path] = true
	}
	stays := func(path string) bool { return !restored[path] }
	if repo.Operation(ctx).Name != "" {
		return unresolve(ctx, repo, stays)
	}
	status, err := repo.Status(ctx)
	if err != nil {
		return err
	}
	whole := slices.DeleteFunc(status.Changes, func(c git.Change) bool { return c.Staged != wire.StagedAll })
	return repo.Unstage(ctx, status.Head, slices.DeleteFunc(git.Paths(whole...), stays))
}

// unresolve makes conflicts of files again, so that the markers which come back cannot be committed.
func unresolve(ctx context.Context, repo git.Repo, stays func(path string) bool) error {
	records, err := repo.List(ctx, "ls-files", "-z", "--resolve-undo")
	var paths []string
	for _, record := range records {
		if _, path, _ := strings.Cut(record, "\t"); !stays(path) {
			paths = append(paths, "./"+path)
		}
	}
	if len(paths) > 0 {
		_, err = repo.Run(ctx, append([]string{"update-index", "--unresolve"}, slices.Compact(paths)...)...)
	}
	return err
}
