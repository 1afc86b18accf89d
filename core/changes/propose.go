package changes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"osmia/core/github"
	"osmia/core/wire"
)

// Propose pushes the branch and opens a pull request, or else gives the form that does.
func (c *Changes) Propose(ctx context.Context, in wire.NewPullRequest) (wire.OpenedPullRequest, error) {
	return write(ctx, c, in.FolderRef, abroad, func(ctx context.Context, k checkout) (none wire.OpenedPullRequest, err error) {
		p, err := k.proposal(ctx, in)
		if err != nil {
			return none, err
		}
		if _, err := k.push(ctx, false); err != nil {
			return none, err
		}
		opened, err := c.openOnGitHub(ctx, k, p, in.Draft)
		if errors.Is(err, errElsewhere) || errors.Is(err, github.ErrNoGH) || errors.Is(err, github.ErrSignedOut) {
			return wire.OpenedPullRequest{URL: p.form(), Form: true}, nil
		}
		if refusal, ok := errors.AsType[*wire.Error](err); ok {
			err = wire.Errorf(refusal.Code, "the branch is pushed, but %s", refusal.Message)
		}
		return wire.OpenedPullRequest{ID: &opened.ID, State: opened.State, URL: opened.URL}, err
	})
}

func (k checkout) proposal(ctx context.Context, in wire.NewPullRequest) (p proposal, err error) {
	branch, remote, err := k.destination(ctx)
	if err != nil {
		return p, err
	}
	b, err := k.mustHaveBase(ctx, branch)
	if err != nil {
		return p, err
	}
	site, ok := k.forgeOf(ctx, remote)
	if !ok {
		return p, wire.Errorf(wire.Conflict, "%s is not on a site that takes pull requests; land the branch here with `osmia git land %s`", remote, k.thread.ID)
	}
	commits, err := k.log(ctx, draftFiles, b.refs()...)
	if err != nil {
		return p, err
	}
	if len(commits) == 0 {
		return p, wire.Errorf(wire.Conflict, "%s has no commit that %s lacks; commit first", branch, b.name)
	}
	p = proposal{forge: site, base: cmp.Or(b.remoteName, b.name), branch: branch, from: remote, to: remote, title: strings.TrimSpace(in.Title), body: in.Body}
	if p.title == "" {
		title, body, _ := strings.Cut(plainProposal(commits), "\n\n")
		p.title, p.body = title, cmp.Or(p.body, body)
	}
	// GitLab's form is on the fork itself, and offers the parent.
	if parent, ok := k.forgeOf(ctx, b.remote); ok && parent.host == site.host && parent.path != site.path && !strings.Contains(site.host, "gitlab") {
		p.forge, p.to = parent, b.remote
		p.fork, _, _ = strings.Cut(site.path, "/")
	}
	return p, nil
}

var errElsewhere = errors.New("the remote is not on GitHub")

// openOnGitHub also links the thread to the request, which is the branch's open one if it has one.
func (c *Changes) openOnGitHub(ctx context.Context, k checkout, p proposal, draft bool) (wire.Pull, error) {
	remotes, err := c.Pulls.GitHub.Remotes(ctx, k.Dir)
	from := slices.IndexFunc(remotes, func(r github.Remote) bool { return r.Name == p.from })
	to := slices.IndexFunc(remotes, func(r github.Remote) bool { return r.Name == p.to })
	if from < 0 || to < 0 {
		return wire.Pull{}, cmp.Or(err, errElsewhere)
	}
	return c.Pulls.Create(ctx, k.thread.ID, github.NewPull{
		Repo: remotes[to].Repo, HeadOwner: remotes[from].Repo.Owner, Head: p.branch, Base: p.base, Title: p.title, Body: p.body, Draft: draft,
	})
}

// pullOf is the branch's pull request among the thread's, an open one first.
func (c *Changes) pullOf(ctx context.Context, k checkout, branch string) wire.LinkedPull {
	for _, linked := range k.thread.Pulls {
		if linked.Branch != k.counterpart(ctx, branch) {
			continue
		}
		if len(k.thread.Folders) == 1 {
			return linked
		}
		// Another of the thread's repositories may have a branch of that name.
		remotes, _ := c.Pulls.GitHub.Remotes(ctx, k.Dir)
		if slices.ContainsFunc(remotes, func(r github.Remote) bool { return strings.EqualFold(r.Repo.URL(), linked.ID.Repo.URL()) }) {
			return linked
		}
	}
	return wire.LinkedPull{}
}
