package changes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"osmia/core/git"
	"osmia/core/wire"
)

// Standing says where the branch stands, and what to do next.
func (c *Changes) Standing(ctx context.Context, ref wire.FolderRef) (s wire.RepoStanding, err error) {
	k, err := c.open(ctx, ref)
	if _, ok := errors.AsType[incomparable](err); ok {
		return wire.RepoStanding{Next: wire.StepNone}, nil
	}
	if err != nil {
		return s, err
	}
	status, err := k.Status(ctx)
	if err != nil {
		return s, err
	}
	op, changes := k.Operation(ctx), where(k.PairMoves(ctx, status), canCommit)
	s = wire.RepoStanding{
		Repository: true, Root: k.Dir, Branch: cmp.Or(status.Branch, op.Branch), Head: status.Head, Operation: op.Name,
		Changed: len(changes), Staged: len(where(changes, isStaged)), Conflicts: spelled(k.Unresolved(ctx, status.Changes)),
	}
	if s.Head == "" {
		s.Next = nextStep(s, false, false)
		return s, nil
	}
	if b := k.baseOf(ctx, s.Branch); b.name != "" {
		s.Base, s.Ahead, s.Behind = b.name, k.count(ctx, s.Head, b.refs()...), k.count(ctx, b.tip, s.Head)
	}
	rewritten := k.measureRemote(ctx, &s)
	pull := c.pullOf(ctx, k, s.Branch)
	s.PullRequest, s.PullState = pull.URL, pull.State
	// After a squash or a rebase on GitHub, git cannot tell that the base has the work.
	s.Next = nextStep(s, rewritten, pull.State == wire.PullMerged && (pull.Head == s.Head || k.contains(ctx, pull.Head, s.Head)))
	return s, nil
}

// count is how many commits a tip has that the others lack.
func (k checkout) count(ctx context.Context, tip string, others ...string) int {
	n, _ := strconv.Atoi(k.ask(ctx, slices.Concat([]string{"rev-list", "--count", tip, "--not"}, others, []string{"--"})...))
	return n
}

// measureRemote fills in how the branch stands against its counterpart on the remote. It reports whether
// the two differ only because the branch was rewritten here, as by a rebase.
func (k checkout) measureRemote(ctx context.Context, s *wire.RepoStanding) (rewritten bool) {
	if s.Branch == "" {
		return false
	}
	if s.Remote = k.pushRemote(ctx, s.Branch); s.Remote == "" {
		return false
	}
	_, s.Forge = k.forgeOf(ctx, s.Remote)
	name := k.counterpart(ctx, s.Branch)
	theirs := k.commitOf(ctx, trackingRef(s.Remote, name))
	if theirs == "" {
		s.Unpushed = k.count(ctx, s.Head, "--remotes="+s.Remote)
		return false
	}
	if s.Upstream = name; theirs != s.Head {
		s.Unpushed, s.Unpulled = k.count(ctx, s.Head, theirs), k.count(ctx, theirs, s.Head)
	}
	return s.Unpushed > 0 && s.Unpulled > 0 && k.onceHad(ctx, s.Branch, theirs)
}

// onceHad reports whether a commit was in a branch at any of its latest positions.
func (k checkout) onceHad(ctx context.Context, branch, commit string) bool {
	positions := strings.Fields(k.ask(ctx, "rev-list", "--walk-reflogs", "--max-count=500", localRefs+branch, "--"))
	return k.ask(ctx, slices.Concat([]string{"rev-list", "--count", commit, "--not"}, positions, []string{"--"})...) == "0"
}

func nextStep(s wire.RepoStanding, rewritten, merged bool) wire.NextStep {
	switch {
	case len(s.Conflicts) > 0:
		return wire.StepResolve
	case s.Operation != "":
		return wire.StepContinue
	case s.Changed > 0:
		return wire.StepCommit
	case s.Branch == "" || merged:
		return wire.StepNone
	case rewritten:
		return wire.StepForcePush
	case s.Unpulled > 0:
		return wire.StepPull
	// A branch whose work is all in its base has nothing left to deliver.
	case s.Base != "" && s.Ahead == 0:
		return wire.StepNone
	case s.Unpushed > 0:
		return wire.StepPush
	case s.Base == "":
		return wire.StepNone
	case s.PullState == wire.PullOpen:
		return wire.StepView
	case s.Forge:
		return wire.StepPropose
	default:
		return wire.StepLand
	}
}

// mustBeOnBranch gives the branch, for work that needs one with a commit.
func (k checkout) mustBeOnBranch(ctx context.Context) (string, error) {
	if op := k.Operation(ctx); op.Name != "" {
		return "", wire.Errorf(wire.Conflict, "git is in the middle of a %s; continue it or abort it first", op.Name)
	}
	branch := k.current(ctx)
	switch {
	case branch == "":
		return "", wire.Errorf(wire.Conflict, "no branch is checked out; make one with `git switch -c NAME`")
	case k.commitOf(ctx, git.Head) == "":
		return "", wire.Errorf(wire.Conflict, "%s has no commit yet; commit first", branch)
	}
	return branch, nil
}
