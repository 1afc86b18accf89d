package changes

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"osmia/core/git"
	"osmia/core/wire"
)

const maxCommits = 200

// Commits lists the branch's own commits, or the latest if it has no base.
func (c *Changes) Commits(ctx context.Context, ref wire.FolderRef) ([]wire.Commit, error) {
	k, err := c.open(ctx, ref)
	if _, ok := errors.AsType[incomparable](err); ok || err == nil && k.commitOf(ctx, git.Head) == "" {
		return []wire.Commit{}, nil
	}
	if err != nil {
		return nil, err
	}
	return k.log(ctx, maxCommits, k.baseOf(ctx, k.current(ctx)).refs()...)
}

// log lists up to n commits from the head, without those of some other refs.
func (k checkout) log(ctx context.Context, n int, without ...string) ([]wire.Commit, error) {
	args := []string{"rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%H%x00%at%x00%an%x00%s", "--max-count=" + strconv.Itoa(n), git.Head, "--not"}
	output, err := k.Run(ctx, slices.Concat(args, without, []string{"--"})...)
	commits := []wire.Commit{}
	for line := range strings.SplitSeq(output, "\n") {
		if fields := strings.SplitN(line, "\x00", 4); len(fields) == 4 {
			// JSON has no form for a year past 9999, and a commit can claim one.
			seconds, _ := strconv.ParseInt(fields[1], 10, 38)
			commits = append(commits, wire.Commit{ID: fields[0], Time: time.Unix(seconds, 0), Author: fields[2], Subject: fields[3]})
		}
	}
	return commits, err
}

// Commit commits what is staged, or everything if nothing is.
func (c *Changes) Commit(ctx context.Context, in wire.NewCommit) (wire.Commit, error) {
	if strings.TrimSpace(in.Message) == "" {
		return wire.Commit{}, wire.Errorf(wire.Invalid, "the message is empty; say what the commit does")
	}
	return edit(ctx, c, in.FolderRef, func(ctx context.Context, k checkout) (none wire.Commit, err error) {
		status, err := k.Status(ctx)
		if err != nil {
			return none, err
		}
		if err := k.checkResolved(ctx, status); err != nil {
			return none, err
		}
		adding := where(status.Changes, isConflicted)
		if in.All || !slices.ContainsFunc(status.Changes, isStaged) {
			adding = status.Changes
		}
		// A merge that changes no file still needs its commit.
		if !slices.ContainsFunc(status.Changes, canCommit) && k.Operation(ctx).Name != git.Merging {
			return none, wire.Errorf(wire.Conflict, "there is nothing to commit; see `osmia git status %s`", k.thread.ID)
		}
		return k.commit(ctx, adding, in.Message)
	})
}

func (k checkout) commit(ctx context.Context, adding []git.Change, message string) (none wire.Commit, err error) {
	paths, head := git.Paths(adding...), k.commitOf(ctx, git.Head)
	before, err := k.Entries(ctx, git.Index, paths)
	if err != nil {
		return none, err
	}
	for _, c := range adding {
		// What `git add --intent-to-add` leaves would come back as a staged, empty file.
		if !isStaged(c) && !isConflicted(c) && (c.From != "" || !c.Old.Exists()) {
			delete(before, c.Path)
		}
	}
	said, staged := "", staging{Head: head, Paths: paths, Before: before}
	if err = k.stage(ctx, adding); err == nil {
		staged.After, err = k.Entries(ctx, git.Index, paths)
	}
	if k.errand.Staging = staged; err == nil {
		// Other modes of cleanup would drop a line that begins with an issue's number.
		if said, err = k.runAloud(ctx, k.Command(ctx, "commit", "--quiet", "--cleanup=whitespace", "--file=-"), message); err != nil {
			err = failure("nothing was committed", said)
		}
	}
	if err != nil && k.unstageUncommitted(context.WithoutCancel(ctx), staged) {
		return none, err
	}
	made, err := k.log(ctx, 1)
	if len(made) == 0 {
		return none, err
	}
	made[0].Output = said
	return made[0], nil
}

// unstageUncommitted undoes the staging for a commit, and reports true, unless the commit was made.
// Left staged, those files would be all that the next try commits, without the fixes that a hook asked for.
func (k checkout) unstageUncommitted(ctx context.Context, staged staging) bool {
	if k.commitOf(ctx, git.Head) != staged.Head {
		return false
	}
	_ = k.SetIndex(ctx, staged.Paths, staged.Before)
	return true
}
