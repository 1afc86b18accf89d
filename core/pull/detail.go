package pull

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"osmia/core/github"
	"osmia/core/wire"
)

// attachableLife is how long an upgrade of gh can go unnoticed.
const attachableLife = 5 * time.Minute

// Get reads all of a pull request but its diff.
func (p *Pulls) Get(ctx context.Context, in wire.PullRead) (wire.PullDetail, error) {
	id, err := p.Resolve(ctx, in.PullRef)
	if err != nil {
		return wire.PullDetail{}, err
	}
	if in.Exact {
		ctx = github.Exact(ctx)
	}
	got, err := obtain(ctx, in.Cached, func(ctx context.Context) (wire.PullDetail, error) { return p.detail(ctx, id) })
	if err != nil {
		return wire.PullDetail{}, err
	}
	detail := got.value
	if detail.Cached = got.cached; got.warning != "" {
		detail.Warning = got.warning
	}
	detail.CannotAttach = p.cannotAttach(ctx, detail.Allows)
	if !got.cached {
		p.keepUp(ctx, detail)
	}
	return detail, nil
}

func (p *Pulls) detail(ctx context.Context, id wire.PullID) (d wire.PullDetail, err error) {
	if d.Pull, err = p.GitHub.Pull(ctx, id); err != nil {
		return d, err
	}
	id = d.ID
	var reviews []wire.PullReview
	parts, ctx := errgroup.WithContext(ctx)
	parts.Go(func() (err error) { d.Allows, err = p.GitHub.Repo(ctx, id.Repo); return err })
	parts.Go(func() (err error) { d.Timeline, err = p.GitHub.Timeline(ctx, id); return err })
	parts.Go(func() (err error) { d.Threads, err = p.GitHub.Threads(ctx, id); return err })
	parts.Go(func() (err error) { d.History, err = p.GitHub.Commits(ctx, id); return err })
	parts.Go(func() (err error) { reviews, err = p.GitHub.Reviews(ctx, id); return err })
	parts.Go(func() (err error) { d.Checks, d.Warning, err = p.checks(ctx, d.Pull); return err })
	err = parts.Wait()
	d.Verdicts = standing(reviews)
	return d, err
}

// checks does without them for a token that may read pull requests but not checks.
func (p *Pulls) checks(ctx context.Context, pull wire.Pull) (checks []wire.PullCheck, warning string, err error) {
	checks, err = p.GitHub.Checks(ctx, pull.ID.Repo, pull.Head.Commit)
	if wire.Is(err, wire.Forbidden) {
		return []wire.PullCheck{}, "the checks are missing: " + err.Error(), nil
	}
	return checks, "", err
}

// standing is each reviewer's latest verdict. A comment leaves it as it was, and a dismissal withdraws it.
func standing(reviews []wire.PullReview) []wire.PullReview {
	verdicts := []wire.PullReview{}
	for _, review := range reviews {
		if review.Verdict == wire.PullComments {
			continue
		}
		verdicts = slices.DeleteFunc(verdicts, func(earlier wire.PullReview) bool { return earlier.Author.Login == review.Author.Login })
		if review.Verdict != wire.PullDismissed {
			verdicts = append(verdicts, review)
		}
	}
	return verdicts
}

// cannotAttach keeps gh's answer for a while, since asking starts a process.
func (p *Pulls) cannotAttach(ctx context.Context, repo wire.PullRepo) string {
	type verdict struct {
		reason string
		asked  time.Time
	}
	stored, _ := p.attachable.Load(repo.Repo.Host)
	v, _ := stored.(verdict)
	if time.Since(v.asked) > attachableLife {
		v = verdict{asked: time.Now()}
		if err := p.GitHub.CanAttach(context.WithoutCancel(ctx), repo.Repo.Host); err != nil {
			v.reason = err.Error()
		}
		p.attachable.Store(repo.Repo.Host, v)
	}
	if v.reason == "" && !repo.CanPush {
		return "gh attaches files only with write access to " + repo.Repo.String() + "; add them in a browser"
	}
	return v.reason
}

// Image fetches a picture that GitHub hosts.
func (p *Pulls) Image(ctx context.Context, in wire.PullImage) (wire.FileSide, error) {
	return p.GitHub.Image(ctx, in.Host, in.URL)
}
