// Package pull is the client for pull requests: it reads and changes them through the GitHub
// adapter, keeps the review that the owner is writing, and links threads to them. GitHub holds
// the state. The store has the links, the news of linked ones, and what is not yet posted.
package pull

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"

	"osmia/core/conversation"
	"osmia/core/git"
	"osmia/core/github"
	"osmia/core/wire"
)

// Pulls works on the pull requests of one daemon. Set its two fields, and call Run.
type Pulls struct {
	Engine *conversation.Engine
	GitHub *github.Client

	// turns keeps two looks at a pull request apart, and two changes to its pending review.
	turns git.Turns
	// due has the time of the next look at each linked one, and attachable what gh can do on each host.
	due, attachable sync.Map
}

// Resolve finds the pull request that a reference means. It uses the network only to find a branch's.
func (p *Pulls) Resolve(ctx context.Context, ref wire.PullRef) (none wire.PullID, err error) {
	dir, linked := ref.Dir, []wire.LinkedPull(nil)
	switch {
	case ref.Thread != "":
		thread, err := p.Engine.FindThread(ctx, wire.ThreadRef{Thread: ref.Thread})
		if err != nil {
			return none, err
		}
		dir, linked = thread.Dir, thread.Pulls
	case ref.Project != "":
		repos, err := p.projectRepos(ctx, ref.Project)
		if id, _ := github.Parse(ref.Pull); id.Number > 0 && id.Repo.Owner == "" {
			if err != nil {
				return none, err
			}
			return wire.PullID{Repo: repos[0].repo, Number: id.Number}, nil
		}
		if err == nil {
			dir = repos[0].dir
		}
	}
	switch {
	case dir != "" && !filepath.IsAbs(dir):
		return none, wire.Errorf(wire.Invalid, "%.300q is not an absolute path; give the folder's full one", dir)
	case strings.TrimSpace(ref.Pull) != "":
		return p.GitHub.Resolve(ctx, ref.Pull, dir)
	case len(linked) > 1 && linked[1].State == wire.PullOpen:
		return none, wire.Errorf(wire.Conflict, "the thread links to several open pull requests, such as %s and %s; name one", linked[0].ID, linked[1].ID)
	case len(linked) > 0:
		return linked[0].ID, nil
	}
	return p.ofFolder(ctx, dir)
}

// ofFolder is the pull request of the branch that a folder has checked out.
func (p *Pulls) ofFolder(ctx context.Context, dir string) (none wire.PullID, err error) {
	if dir != "" {
		if _, err := p.GitHub.Hosts(ctx); err != nil {
			return none, err
		}
		found, err := p.ofBranch(ctx, dir, git.Branch(ctx, dir))
		if err != nil {
			return none, err
		}
		if len(found) > 0 {
			return found[0].ID, nil
		}
	}
	return none, wire.Errorf(wire.NotFound, "no pull request is linked or on this branch; give its address, owner/repo#12 or its number")
}

// read gives the pull request as GitHub has it now.
func (p *Pulls) read(ctx context.Context, ref wire.PullRef) (wire.Pull, error) {
	id, err := p.Resolve(ctx, ref)
	if err != nil {
		return wire.Pull{}, err
	}
	return p.GitHub.Pull(ctx, id)
}

// known gives the pull request as it was last read, which is what the owner is looking at.
func (p *Pulls) known(ctx context.Context, ref wire.PullRef) (wire.Pull, error) {
	id, err := p.Resolve(ctx, ref)
	if err != nil {
		return wire.Pull{}, err
	}
	got, err := obtain(ctx, true, func(ctx context.Context) (wire.Pull, error) { return p.GitHub.Pull(ctx, id) })
	return got.value, err
}

// answer is something from GitHub, or from the cache.
type answer[T any] struct {
	value  T
	cached bool
	// warning is why GitHub did not give it.
	warning string
}

// obtain reads from the cache first if asked to, and last if GitHub is out of reach.
func obtain[T any](ctx context.Context, cached bool, read func(context.Context) (T, error)) (answer[T], error) {
	if cached {
		if value, err := read(github.Cached(ctx)); !errors.Is(err, github.ErrNotCached) {
			return answer[T]{value: value, cached: true}, err
		}
	}
	value, err := read(ctx)
	if outOfReach(err) {
		if earlier, failure := read(github.Cached(ctx)); failure == nil {
			return answer[T]{value: earlier, cached: true, warning: err.Error()}, nil
		}
	}
	return answer[T]{value: value}, err
}

func outOfReach(err error) bool {
	return wire.Is(err, wire.Unreachable) || wire.Is(err, wire.TooMany)
}
