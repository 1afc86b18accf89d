package changes

import (
	"context"
	"regexp"
	"slices"

	"osmia/core/git"
	"osmia/core/wire"
)

// Push sends the branch to its namesake on the remote. It never goes by the upstream's
// name, since a branch made from origin/main follows that one.
func (c *Changes) Push(ctx context.Context, in wire.PushOrder) (wire.Pushed, error) {
	return write(ctx, c, in.FolderRef, abroad, func(ctx context.Context, k checkout) (wire.Pushed, error) { return k.push(ctx, in.Force) })
}

func trackingRef(remote, branch string) string { return remoteRefs + remote + "/" + branch }

// pushRemote is where a branch goes, or empty if the repository has no remote.
func (k checkout) pushRemote(ctx context.Context, branch string) string {
	remotes := k.remotes(ctx)
	for _, remote := range []string{k.describe(ctx, branch).pushRemote, mainRemote(remotes)} {
		if slices.Contains(remotes, remote) {
			return remote
		}
	}
	return ""
}

// destination is the branch that is checked out, and the remote that it goes to.
func (k checkout) destination(ctx context.Context) (branch, remote string, err error) {
	if branch, err = k.mustBeOnBranch(ctx); err != nil {
		return "", "", err
	}
	if remote = k.pushRemote(ctx, branch); remote == "" {
		err = wire.Errorf(wire.Conflict, "the repository has no remote; add one with `git remote add origin URL`")
	}
	return branch, remote, err
}

func (k checkout) push(ctx context.Context, force bool) (none wire.Pushed, err error) {
	branch, remote, err := k.destination(ctx)
	if err != nil {
		return none, err
	}
	pushed := wire.Pushed{Remote: remote, Branch: branch, Head: k.commitOf(ctx, git.Head)}
	ref, tracking, args := localRefs+branch, trackingRef(remote, branch), []string{"push", "--quiet"}
	if theirs := k.commitOf(ctx, tracking); force && theirs != "" {
		// A lease alone would give up whatever an editor had fetched in the background.
		if !k.onceHad(ctx, branch, theirs) {
			return none, wire.Errorf(wire.Conflict, "%s/%s has commits that this branch never had; pull them first", remote, branch)
		}
		args = append(args, "--force-with-lease="+ref+":"+theirs)
	}
	if k.describe(ctx, branch).upstreamName != branch {
		args = append(args, "--set-upstream")
	}
	if pushed.Output, err = k.aloud(ctx, append(args, "--", remote, ref+":"+ref)...); err != nil {
		if regexp.MustCompile(rejected).MatchString(pushed.Output) {
			// The next step is then Pull.
			_, _ = k.fetch(ctx, remote, branch, tracking)
		}
		return none, failure("nothing was pushed", pushed.Output)
	}
	// A clone of a single branch records no others by itself.
	if !k.contains(ctx, tracking, pushed.Head) || force {
		_, err = k.Run(ctx, "update-ref", tracking, pushed.Head)
	}
	return pushed, err
}

// fetch brings one of a remote's branches into a ref here.
func (k checkout) fetch(ctx context.Context, remote, branch, into string) (string, error) {
	return k.aloud(ctx, "fetch", "--quiet", "--no-write-fetch-head", "--", remote, "+"+localRefs+branch+":"+into)
}
