package changes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"osmia/core/git"
)

const (
	localRefs  = "refs/heads/"
	remoteRefs = "refs/remotes/"
)

// branch is a local branch, as git describes it.
type branch struct {
	exists bool
	// upstream is the ref that follows it here, on the remote where it is called upstreamName.
	upstream, remote, upstreamName string
	pushRemote, pushRef            string
	// behind means that its upstream has all of it and more.
	behind bool
	// dir is where it is checked out, if anywhere.
	dir string
}

func (k checkout) describe(ctx context.Context, name string) branch {
	format := "--format=%(refname)%00%(upstream)%00%(upstream:remotename)%00%(upstream:remoteref)%00%(push:remotename)%00%(upstream:trackshort)%00%(worktreepath)%00%(push:remoteref)"
	// The pattern also matches the branches under NAME/.
	f := strings.Split(k.ask(ctx, "for-each-ref", "--count=1", format, localRefs+name), "\x00")
	if len(f) != 8 || f[0] != localRefs+name {
		return branch{}
	}
	return branch{exists: true, upstream: f[1], remote: f[2], upstreamName: strings.TrimPrefix(f[3], localRefs), pushRemote: f[4], behind: f[5] == "<", dir: f[6], pushRef: f[7]}
}

// base is the branch that another lands on. It may be here, on a remote, or both. The zero value is none.
type base struct {
	name string
	// local and tracking are refs, either of which may be empty.
	local, tracking string
	// remote has it under remoteName.
	remote, remoteName string
	// tip is the one of the refs to catch up with.
	tip string
	dir string
}

func (b base) refs() []string {
	return slices.DeleteFunc([]string{b.local, b.tracking}, func(ref string) bool { return ref == "" })
}

// baseOf is what the thread's worktree was made from or, failing that, the default branch.
func (k checkout) baseOf(ctx context.Context, current string) (b base) {
	if k.thread.Worktree != nil && k.folder == k.thread.Dir {
		b = k.findBase(ctx, k.thread.Worktree.Base)
	}
	if b.name == "" {
		name, _ := k.DefaultBranch(ctx)
		b = k.findBase(ctx, name)
	}
	if b.name == current {
		return base{}
	}
	return b
}

// findBase takes a branch's name, with or without its remote's.
func (k checkout) findBase(ctx context.Context, name string) base {
	if name == "" {
		return base{}
	}
	b, local := base{name: name}, k.describe(ctx, name)
	if !local.exists {
		remotes := k.remotes(ctx)
		b.remote = mainRemote(remotes)
		if at := slices.IndexFunc(remotes, func(remote string) bool { return strings.HasPrefix(name, remote+"/") }); at >= 0 {
			b.remote, b.name = remotes[at], name[len(remotes[at])+1:]
			local = k.describe(ctx, b.name)
		}
		b.tracking, b.remoteName = remoteRefs+b.remote+"/"+b.name, b.name
	}
	if local.exists {
		b.local, b.dir = localRefs+b.name, local.dir
	}
	if strings.HasPrefix(local.upstream, remoteRefs) {
		b.tracking, b.remote, b.remoteName = local.upstream, local.remote, local.upstreamName
	}
	if b.tracking != "" && k.commitOf(ctx, b.tracking) == "" {
		b.tracking, b.remote = "", ""
	}
	if b.tip = cmp.Or(b.local, b.tracking); local.behind {
		b.tip = b.tracking
	}
	if b.tip == "" {
		return base{}
	}
	return b
}

func (k checkout) remotes(ctx context.Context) []string { return strings.Fields(k.ask(ctx, "remote")) }

func mainRemote(remotes []string) string {
	if len(remotes) == 0 || slices.Contains(remotes, "origin") {
		return "origin"
	}
	return remotes[0]
}

// current is the branch that is checked out, or empty.
func (k checkout) current(ctx context.Context) string {
	return strings.TrimPrefix(k.ask(ctx, "symbolic-ref", "--quiet", git.Head), localRefs)
}

// forkPoint is the latest commit that the branch shares with its base.
func (k checkout) forkPoint(ctx context.Context) (string, error) {
	b := k.baseOf(ctx, k.current(ctx))
	if b.name == "" {
		return "", nothingToCompare("this branch has no base to compare it with; look at its commits or at the uncommitted changes")
	}
	// The base here and its upstream may each have commits that the branch took in.
	fork := k.ask(ctx, append([]string{"merge-base", git.Head}, b.refs()...)...)
	if fork == "" {
		return "", nothingToCompare("this branch shares no commit with %s; if the clone is shallow, run `git fetch --unshallow`", b.name)
	}
	return fork, nil
}
