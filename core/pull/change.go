package pull

import (
	"context"
	"slices"

	"osmia/core/github"
	"osmia/core/wire"
)

// Create opens a pull request and links the thread to it. A branch that has one open gets no second.
func (p *Pulls) Create(ctx context.Context, thread string, order github.NewPull) (wire.Pull, error) {
	pull, err := p.GitHub.Create(ctx, "", order)
	if err != nil {
		return pull, err
	}
	return pull, p.link(ctx, thread, pull)
}

// Edit changes the text, then the state. A closed pull request cannot become a draft, so reopening comes first and closing last.
func (p *Pulls) Edit(ctx context.Context, in wire.PullEdit) (pull wire.Pull, err error) {
	if in.Title == nil && in.Body == nil && in.Draft == nil && in.Open == nil {
		return pull, wire.Errorf(wire.Invalid, "there is nothing to change; give a title, a description or a state")
	}
	id, err := p.Resolve(ctx, in.PullRef)
	if err == nil && (in.Title != nil || in.Body != nil) {
		pull, err = p.GitHub.Update(ctx, id, in.Title, in.Body)
	}
	if err == nil && in.Open != nil && *in.Open {
		pull, err = p.GitHub.SetOpen(ctx, id, true)
	}
	if err == nil && in.Draft != nil {
		pull, err = p.GitHub.SetDraft(ctx, id, *in.Draft)
	}
	if err == nil && in.Open != nil && !*in.Open {
		pull, err = p.GitHub.SetOpen(ctx, id, false)
	}
	if err == nil {
		p.refresh(ctx, pull.URL)
	}
	return pull, err
}

// Merge merges the head that the owner saw.
func (p *Pulls) Merge(ctx context.Context, in wire.PullMerge) (wire.Pull, error) {
	pull, err := p.read(ctx, in.PullRef)
	if err != nil {
		return pull, err
	}
	if pull.State != wire.PullMerged {
		if in.Method, err = p.mergeMethod(ctx, pull, in); err != nil {
			return pull, err
		}
		if pull, err = p.GitHub.Merge(ctx, pull.ID, github.Merging{Method: in.Method, Head: in.Head, Title: in.Title, Message: in.Message}); err != nil {
			return pull, err
		}
	}
	p.refresh(ctx, pull.URL)
	return pull, nil
}

// mergeMethod also refuses, with the fix, what GitHub would only call not mergeable.
func (p *Pulls) mergeMethod(ctx context.Context, pull wire.Pull, in wire.PullMerge) (wire.MergeMethod, error) {
	switch {
	case pull.State == wire.PullClosed:
		return "", wire.Errorf(wire.Conflict, "%s is closed; reopen it first", pull.ID)
	case pull.Draft:
		return "", wire.Errorf(wire.Conflict, "%s is a draft; mark it ready first", pull.ID)
	case pull.Head.Commit != in.Head:
		return "", moved(pull)
	case pull.Mergeable == "dirty":
		return "", wire.Errorf(wire.Conflict, "%s conflicts with %s; update its branch first", pull.ID, pull.Base.Branch)
	}
	repo, err := p.GitHub.Repo(ctx, pull.ID.Repo)
	switch {
	case err != nil || len(repo.Methods) == 0 || slices.Contains(repo.Methods, in.Method):
		return in.Method, err
	case in.Method == "":
		return repo.Methods[0], nil
	default:
		return "", wire.Errorf(wire.Invalid, "%s does not allow the %s method; use %s", repo.Repo, in.Method, repo.Methods[0])
	}
}

func moved(pull wire.Pull) error {
	return wire.Errorf(wire.Conflict, "%s has moved on to %.7s since you looked; read the new commits and try again", pull.ID, pull.Head.Commit)
}
