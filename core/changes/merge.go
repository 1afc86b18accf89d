package changes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"osmia/core/git"
	"osmia/core/wire"
)

// fetchPatience is how long an update waits for the remote before it makes do with what is here.
const fetchPatience = 30 * time.Second

// Merge brings the base or the remote's branch into the branch, or lands the branch on its base.
func (c *Changes) Merge(ctx context.Context, in wire.MergeOrder) (wire.MergeResult, error) {
	return edit(ctx, c, in.FolderRef, func(ctx context.Context, k checkout) (none wire.MergeResult, err error) {
		branch, err := k.mustBeOnBranch(ctx)
		if err != nil {
			return none, err
		}
		status, err := k.Status(ctx)
		if err != nil {
			return none, err
		}
		// An abort could not tell these from the merge's own changes. New files are safe from it, but would be left behind by a landing.
		pending := where(status.Changes, func(c git.Change) bool {
			return canCommit(c) && (!c.Untracked || isStaged(c) || in.Direction == wire.MergeLand)
		})
		if len(pending) > 0 {
			return none, wire.Errorf(wire.Conflict, "there are uncommitted changes in %s; commit or discard them first", some(spelled(git.Paths(pending...))))
		}
		if in.Direction == wire.MergePull {
			return k.pull(ctx, in.Rebase)
		}
		b, err := k.mustHaveBase(ctx, branch)
		if err != nil {
			return none, err
		}
		if in.Direction == wire.MergeLand {
			return k.land(ctx, branch, b, in.Rebase)
		}
		return k.update(ctx, branch, b, in.Rebase)
	})
}

func (k checkout) mustHaveBase(ctx context.Context, branch string) (base, error) {
	b := k.baseOf(ctx, branch)
	if b.name == "" {
		return b, wire.Errorf(wire.Conflict, "%s has no base branch; work on another branch, or in a worktree", branch)
	}
	return b, nil
}

func (k checkout) pull(ctx context.Context, rebase bool) (none wire.MergeResult, err error) {
	branch, remote, err := k.destination(ctx)
	if err != nil {
		return none, err
	}
	name := k.counterpart(ctx, branch)
	if said, err := k.fetch(ctx, remote, name, trackingRef(remote, name)); err != nil {
		return none, failure("nothing was pulled", said)
	}
	return k.takeIn(ctx, branch, trackingRef(remote, name), rebase)
}

func (k checkout) update(ctx context.Context, branch string, b base, rebase bool) (wire.MergeResult, error) {
	caveat := ""
	if b.tracking != "" {
		patient, cancel := context.WithTimeout(ctx, fetchPatience)
		defer cancel()
		if _, err := k.fetch(patient, b.remote, b.remoteName, b.tracking); err != nil {
			caveat = fmt.Sprintf(" Fetching from %s failed, so it may have newer commits.", b.remote)
		}
		b = k.baseOf(ctx, branch)
	}
	result, err := k.takeIn(ctx, branch, b.tip, rebase)
	result.Summary += caveat
	return result, err
}

func short(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, localRefs), remoteRefs)
}

// takeIn merges a ref into the branch, or rebases the branch onto it.
func (k checkout) takeIn(ctx context.Context, branch, ref string, rebase bool) (wire.MergeResult, error) {
	if k.contains(ctx, git.Head, ref) {
		return wire.MergeResult{Summary: fmt.Sprintf("%s already has all of %s.", branch, short(ref))}, nil
	}
	if err := k.checkIgnored(ctx, ref, rebase); err != nil {
		return wire.MergeResult{}, err
	}
	if rebase {
		// With the owner's rebase.updateRefs, this would move other threads' branches too.
		return k.attempt(ctx, fmt.Sprintf("Rebased %s onto %s.", branch, short(ref)), "-c", "rebase.updateRefs=false", "rebase", "--quiet", "--no-autosquash", "--no-fork-point", ref)
	}
	// The name goes into the conflict markers. Git shortens it only as far as it stays unambiguous.
	name := cmp.Or(k.ask(ctx, "rev-parse", "--verify", "--abbrev-ref=strict", ref), ref)
	return k.attempt(ctx, fmt.Sprintf("Merged %s into %s.", short(ref), branch), "merge", "--quiet", "--ff", "--no-edit", "--message", mergeMessage(short(ref), branch), "--", name)
}

// checkIgnored refuses if a ref brings a file where an ignored one is, such as .env. Git would overwrite it without a word.
func (k checkout) checkIgnored(ctx context.Context, ref string, rebase bool) error {
	from := git.Head
	if !rebase {
		from = cmp.Or(k.ask(ctx, "merge-base", git.Head, ref), from)
	}
	added, err := k.List(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", from, ref, "--")
	if err != nil {
		return err
	}
	added = slices.DeleteFunc(added, func(path string) bool { return k.Stamp(path) == "" })
	tracked, err := k.Entries(ctx, git.Index, added)
	if err != nil {
		return err
	}
	ignored, err := k.Ignored(ctx, slices.DeleteFunc(added, func(path string) bool { return tracked[path] != nil }))
	if len(ignored) > 0 {
		return wire.Errorf(wire.Conflict, "%s would overwrite %s, which git ignores here; move that away first", short(ref), some(spelled(ignored)))
	}
	return err
}

func mergeMessage(from, into string) string {
	return fmt.Sprintf("Merge branch '%s' into %s", from, into)
}

// attempt runs a git that may stop at conflicts, which is a result and no failure.
func (k checkout) attempt(ctx context.Context, done string, args ...string) (none wire.MergeResult, err error) {
	said, failed := k.aloud(ctx, args...)
	op := k.Operation(ctx)
	if failed == nil && op.Name == "" {
		return wire.MergeResult{Summary: done}, nil
	}
	status, err := k.Status(ctx)
	switch conflicts := spelled(git.Paths(where(status.Changes, isConflicted)...)); {
	case err == nil && len(conflicts) > 0:
		return wire.MergeResult{Summary: fmt.Sprintf("The %s stopped at conflicts in %s.", op.Name, some(conflicts)), Conflicts: conflicts}, nil
	case failed == nil:
		return wire.MergeResult{Summary: "The " + op.Name + " has paused, as it was told to."}, nil
	case op.Name != "":
		return none, failure("the "+op.Name+" stopped part way", said)
	default:
		return none, failure("the branch is as it was", said)
	}
}

// land moves the local base to include the branch. Conflicts come up in the thread's own folder, never in the base's.
func (k checkout) land(ctx context.Context, branch string, b base, rebase bool) (result wire.MergeResult, err error) {
	onto := cmp.Or(b.local, b.tracking)
	if k.contains(ctx, onto, git.Head) {
		return wire.MergeResult{Summary: fmt.Sprintf("%s already has all of %s.", b.name, branch)}, nil
	}
	tree := ""
	if !rebase {
		// It has no answer if there are conflicts, or before git 2.38.
		tree = k.ask(ctx, "merge-tree", "--write-tree", onto, git.Head)
	}
	old := k.commitOf(ctx, onto)
	if tree == "" {
		if result, err = k.takeIn(ctx, branch, onto, rebase); err != nil || len(result.Conflicts) > 0 {
			return result, err
		}
		tree = git.Head + "^{tree}"
	}
	commit, err := k.landing(ctx, old, tree, mergeMessage(branch, b.name))
	if err != nil {
		return result, err
	}
	// Each of these only moves forward, so a base that has moved meanwhile loses nothing.
	place, args := k, []string{"fetch", "--quiet", "--no-write-fetch-head", "--no-tags", "--no-recurse-submodules", ".", commit + ":" + localRefs + b.name}
	if b.dir != "" {
		place.Repo, args = k.In(b.dir), []string{"merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", commit}
	}
	if said, err := place.aloud(ctx, args...); err != nil {
		return result, failure(fmt.Sprintf("%s, in %s, was not moved", b.name, place.Dir), cmp.Or(said, err.Error()))
	}
	return wire.MergeResult{Summary: fmt.Sprintf("Landed %s on %s.", branch, b.name)}, nil
}

// landing is the commit that a base moves to: the head if that grew straight from it, or else a merge
// with the base as its first parent, so that the base's own line of history stays its own.
func (k checkout) landing(ctx context.Context, old, tree, message string) (string, error) {
	if k.commitOf(ctx, git.Head+"~"+k.ask(ctx, "rev-list", "--count", "--first-parent", git.Head, "^"+old, "--")) == old {
		return k.commitOf(ctx, git.Head), nil
	}
	args := []string{"commit-tree", "-p", old, "-p", git.Head, "-m", message}
	if k.ask(ctx, "config", "--type=bool", "commit.gpgSign") == "true" {
		args = append(args, "-S")
	}
	return k.Run(ctx, append(args, tree)...)
}
