package changes

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"osmia/core/git"
	"osmia/core/wire"
)

// Push sends the branch to its counterpart on the remote.
func (c *Changes) Push(ctx context.Context, in wire.PushOrder) (wire.Pushed, error) {
	return write(ctx, c, in.FolderRef, abroad, func(ctx context.Context, k checkout) (wire.Pushed, error) { return k.push(ctx, in.Force) })
}

func trackingRef(remote, branch string) string { return remoteRefs + remote + "/" + branch }

// counterpart is a branch's name on its remote: its own, unless a push refspec gives another, as for a
// pull request's branch. It is never the upstream's, since a branch made from origin/main follows that one.
func (k checkout) counterpart(ctx context.Context, branch string) string {
	if name, mapped := strings.CutPrefix(k.describe(ctx, branch).pushRef, localRefs); mapped {
		return name
	}
	return branch
}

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
	name := k.counterpart(ctx, branch)
	pushed := wire.Pushed{Remote: remote, Branch: name, Head: k.commitOf(ctx, git.Head)}
	ref, tracking, args := localRefs+name, trackingRef(remote, name), []string{"push", "--quiet"}
	if theirs := k.commitOf(ctx, tracking); force && theirs != "" {
		// A lease alone would give up whatever an editor had fetched in the background.
		if !k.onceHad(ctx, branch, theirs) {
			return none, wire.Errorf(wire.Conflict, "%s/%s has commits that this branch never had; pull them first", remote, name)
		}
		args = append(args, "--force-with-lease="+ref+":"+theirs)
	}
	if k.describe(ctx, branch).upstreamName != name {
		args = append(args, "--set-upstream")
	}
	if pushed.Output, err = k.aloud(ctx, append(args, "--", remote, localRefs+branch+":"+ref)...); err != nil {
		if regexp.MustCompile(rejected).MatchString(pushed.Output) {
			// The next step is then Pull.
			_, _ = k.fetch(ctx, remote, name, tracking)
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
