package pull

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"osmia/core/git"
	"osmia/core/github"
	"osmia/core/store"
	"osmia/core/wire"
)

// Attach links a thread to a pull request, as part of a larger write. Run takes the first look at it.
func Attach(ctx context.Context, tx *store.Tx, thread string, pull wire.Pull) error {
	others, err := tx.CountOtherPullLinks(ctx, thread, pull.URL)
	if err != nil {
		return err
	}
	if others >= wire.MaxLinkedPulls {
		return wire.Errorf(wire.TooMany, "a thread links to %d pull requests at most; unlink one, then link %s", wire.MaxLinkedPulls, pull.ID)
	}
	// What happened while nothing linked to it is no news.
	if err := tx.DropLoosePulls(ctx); err != nil {
		return err
	}
	if err := tx.AddPull(ctx, pull.URL, string(store.Encode(summarise(pull, nil, nil)))); err != nil {
		return err
	}
	return tx.AddPullLink(ctx, thread, pull.URL)
}

func (p *Pulls) link(ctx context.Context, thread string, pull wire.Pull) error {
	err := p.Engine.Store.Write(ctx, func(tx *store.Tx) error { return Attach(ctx, tx, thread, pull) })
	if err == nil {
		p.refresh(ctx, pull.URL)
	}
	return err
}

// onThread answers with the thread as do has left it.
func (p *Pulls) onThread(ctx context.Context, ref wire.ThreadRef, do func(wire.Thread) error) (wire.Thread, error) {
	thread, err := p.Engine.FindThread(ctx, ref)
	if err == nil {
		err = do(thread)
	}
	if err != nil {
		return wire.Thread{}, err
	}
	return p.Engine.Thread(ctx, thread.ID)
}

// Link links a thread to a pull request that the owner can read.
func (p *Pulls) Link(ctx context.Context, in wire.PullLinking) (wire.Thread, error) {
	return p.onThread(ctx, in.ThreadRef, func(thread wire.Thread) error {
		pull, err := p.read(ctx, wire.PullRef{Pull: in.Pull, Thread: thread.ID})
		if err != nil {
			return err
		}
		return p.link(ctx, thread.ID, pull)
	})
}

// Unlink needs neither gh nor the thread's folder, so a link that has broken can be removed.
func (p *Pulls) Unlink(ctx context.Context, in wire.PullLinking) (wire.Thread, error) {
	return p.onThread(ctx, in.ThreadRef, func(thread wire.Thread) error {
		id, err := github.Parse(in.Pull)
		if err != nil {
			return err
		}
		meant := slices.DeleteFunc(thread.Pulls, func(l wire.LinkedPull) bool {
			return l.ID.Number != id.Number || id.Repo.Owner != "" && !strings.EqualFold(l.ID.String(), id.String()) || id.Repo.Host != "" && l.ID.Repo.Host != id.Repo.Host
		})
		switch len(meant) {
		case 0:
			return wire.Errorf(wire.NotFound, "the thread has no link to %.200q; see `osmia pr links %s`", in.Pull, thread.ID)
		case 1:
			return p.Engine.Store.Write(ctx, func(tx *store.Tx) error { return tx.RemovePullLink(ctx, thread.ID, meant[0].URL) })
		default:
			return wire.Errorf(wire.Conflict, "that could be %s or %s; give its address", meant[0].URL, meant[1].URL)
		}
	})
}

// Find refreshes a thread's links, and adds those of its branches.
func (p *Pulls) Find(ctx context.Context, ref wire.ThreadRef) (wire.Thread, error) {
	return p.onThread(ctx, ref, func(thread wire.Thread) error {
		for _, linked := range thread.Pulls {
			if linked.State != wire.PullMerged {
				p.refresh(ctx, linked.URL)
			}
		}
		return p.discover(ctx, thread)
	})
}

// discover starts no process on a machine without gh, and asks GitHub only about a branch that has been pushed.
func (p *Pulls) discover(ctx context.Context, thread wire.Thread) (failure error) {
	if hosts, _ := p.GitHub.Hosts(ctx); len(hosts) == 0 {
		return nil
	}
	for _, dir := range thread.Folders {
		// One folder's trouble hides no other's pull request, and a host that the owner does not use is none.
		if err := p.discoverIn(ctx, thread, dir); !errors.Is(err, github.ErrSignedOut) {
			failure = cmp.Or(failure, err)
		}
	}
	return failure
}

func (p *Pulls) discoverIn(ctx context.Context, thread wire.Thread, dir string) error {
	branch := git.Branch(ctx, dir)
	// A folder that threads share may have moved on to other work since this one's last turn.
	ours := dir == thread.Dir && (thread.Worktree != nil || branch == thread.Branch)
	if !ours && time.Since(thread.Active) > recently {
		return nil
	}
	found, err := p.ofBranch(ctx, dir, branch)
	for _, summary := range found {
		// One that ended before the thread began only had the same name for its branch.
		if err == nil && (summary.State == wire.PullOpen || summary.Created.Unix() >= thread.Created.Unix()) {
			err = p.adopt(ctx, thread.ID, summary)
		}
	}
	return err
}

// adopt links a pull request, unless the thread has it or once had it.
func (p *Pulls) adopt(ctx context.Context, thread string, found wire.PullSummary) error {
	if known, err := p.Engine.Store.KnowsPullLink(ctx, thread, found.URL); known || err != nil {
		return err
	}
	pull, err := p.GitHub.Pull(ctx, found.ID)
	if err != nil {
		return err
	}
	return p.link(ctx, thread, pull)
}

// ofBranch lists the pull requests from a branch that a folder has pushed, the open ones first. The default branch has none.
func (p *Pulls) ofBranch(ctx context.Context, dir, branch string) (found []wire.PullSummary, err error) {
	if branch == "" {
		return nil, nil
	}
	checkout, err := p.Engine.Workspaces.Git.At(ctx, dir)
	if err != nil {
		return nil, err
	}
	refs, err := checkout.Refs(ctx)
	if err != nil || checkout.DefaultAmong(ctx, refs).Name == branch {
		return nil, err
	}
	remotes, err := p.GitHub.Remotes(ctx, dir)
	if err != nil {
		return nil, err
	}
	for _, head := range remotes {
		if !slices.ContainsFunc(refs, func(ref git.Ref) bool { return ref.Remote && ref.Name == head.Name+"/"+branch }) {
			continue
		}
		// From a fork, it may go to the parent or stay in the fork.
		for _, base := range slices.Compact([]wire.RepoName{remotes[0].Repo, head.Repo}) {
			pulls, err := p.GitHub.ForBranch(ctx, base, head.Repo.Owner, branch)
			if err != nil {
				return nil, err
			}
			found = append(found, pulls...)
		}
	}
	slices.SortStableFunc(found, func(a, b wire.PullSummary) int { return a.State.Compare(b.State) })
	return found, nil
}
