package pull

import (
	"cmp"
	"context"
	"slices"

	"osmia/core/git"
	"osmia/core/github"
	"osmia/core/wire"
)

// pinned is the pull request at the commits that a query names.
func (p *Pulls) pinned(ctx context.Context, query wire.PullDiffQuery) (wire.Pull, error) {
	get := p.known
	if query.Head == "" && query.Commit == "" {
		get = p.read
	}
	pull, err := get(ctx, query.PullRef)
	pull.Base.Commit = cmp.Or(query.Base, pull.Base.Commit)
	return at(pull, query.Head), err
}

// at is a pull request as it was at another head, if one is given.
func at(pull wire.Pull, head string) wire.Pull {
	pull.Head.Commit = cmp.Or(head, pull.Head.Commit)
	return pull
}

func (p *Pulls) diff(ctx context.Context, query wire.PullDiffQuery) (wire.Pull, *github.Diff, error) {
	pull, err := p.pinned(ctx, query)
	if err != nil {
		return pull, nil, err
	}
	var diff *github.Diff
	if query.Commit != "" {
		diff, err = p.GitHub.CommitDiff(ctx, pull.ID, query.Commit)
	} else {
		diff, err = p.GitHub.Diff(ctx, pull)
	}
	return pull, diff, err
}

// Files lists the changed files.
func (p *Pulls) Files(ctx context.Context, query wire.PullDiffQuery) (wire.ChangeList, error) {
	_, diff, err := p.diff(ctx, query)
	if err != nil {
		return wire.ChangeList{}, err
	}
	shown := min(len(diff.Files), wire.MaxChangedFiles)
	return wire.ChangeList{Files: diff.Files[:shown], Omitted: len(diff.Files) - shown}, nil
}

// Count counts each file's changed lines.
func (p *Pulls) Count(ctx context.Context, query wire.PullDiffQuery) ([]wire.LineCount, error) {
	_, diff, err := p.diff(ctx, query)
	if err != nil {
		return nil, err
	}
	counts := make([]wire.LineCount, min(len(diff.Patches), wire.MaxChangedFiles))
	for i := range counts {
		counts[i] = diff.Patches[i].LineCount
	}
	return counts, nil
}

// Patches reads some files' patches. A file that is not in the diff is left out.
func (p *Pulls) Patches(ctx context.Context, query wire.PullPatchQuery) ([]wire.Patch, error) {
	_, diff, err := p.diff(ctx, query.PullDiffQuery)
	if err != nil {
		return nil, err
	}
	patches, room := []wire.Patch{}, 2*wire.MaxPatchBytes
	for _, file := range query.Files {
		i := indexOf(diff, file.Path)
		if i < 0 {
			continue
		}
		patch := diff.Patches[i]
		if size := len(patch.Text); size > room || size > wire.BigPatchBytes && !query.Big {
			patch.Text, patch.Big = "", true
		}
		patches, room = append(patches, patch), room-len(patch.Text)
	}
	return patches, nil
}

func indexOf(diff *github.Diff, path string) int {
	return slices.IndexFunc(diff.Files, func(file wire.ChangedFile) bool { return file.Path == path })
}

// Sides reads a changed file at both ends of the diff. The base repository has both, even once a fork is deleted.
func (p *Pulls) Sides(ctx context.Context, query wire.PullSidesQuery) (sides wire.FileSides, err error) {
	pull, diff, err := p.diff(ctx, query.PullDiffQuery)
	if err != nil {
		return sides, err
	}
	i := indexOf(diff, query.Path)
	if i < 0 {
		return sides, wire.Errorf(wire.NotFound, "%s does not change %.300q; see `osmia pr diff`", pull.ID, query.Path)
	}
	file := diff.Files[i]
	if file.Status != wire.FileDeleted && file.Mode != wire.Submodule {
		if sides.New, err = p.side(ctx, pull, cmp.Or(query.Commit, pull.Head.Commit), file.Path); err != nil {
			return sides, err
		}
	}
	if file.Status == wire.FileAdded || file.OldMode == wire.Submodule {
		return sides, nil
	}
	var before string
	if query.Commit != "" {
		before, err = p.GitHub.Parent(ctx, pull.ID.Repo, query.Commit)
	} else {
		before, err = p.GitHub.MergeBase(ctx, pull)
	}
	if err == nil {
		sides.Old, err = p.side(ctx, pull, before, cmp.Or(file.From, file.Path))
	}
	return sides, err
}

func (p *Pulls) side(ctx context.Context, pull wire.Pull, commit, path string) (*wire.FileSide, error) {
	file, err := p.GitHub.File(ctx, pull.ID.Repo, commit, path)
	return git.NewSide(path, file.Size, file.Data), err
}
