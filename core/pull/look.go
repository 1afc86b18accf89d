package pull

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"osmia/core/github"
	"osmia/core/store"
	"osmia/core/wire"
)

// sight is what one look at a linked pull request finds.
type sight struct {
	pull     wire.Pull
	checks   []wire.PullCheck
	reviews  []wire.PullReview
	comments []wire.PullComment
	threads  []wire.PullThread
}

// refresh looks at a pull request, if a thread links to it. A failure shows on the link.
func (p *Pulls) refresh(ctx context.Context, url string) {
	release, err := p.turns.Take(ctx, "look "+url)
	if err != nil {
		return
	}
	defer release()
	row, err := p.Engine.Store.GetPull(ctx, url)
	if err != nil {
		return
	}
	next, summary := row, store.Decode[wire.LinkedPull]([]byte(row.Summary))
	var news News
	s, failure := p.look(ctx, summary.ID, row)
	if ctx.Err() != nil {
		return
	}
	if failure == nil {
		summary = summarise(s.pull, s.checks, standing(s.reviews))
		news, next.Seen = s.news(row.Seen)
		news.Pull, next.Url, next.Updated = summary, s.pull.URL, s.pull.Updated.UnixMilli()
	} else {
		summary.Problem = failure.Error()
	}
	next.Summary = string(store.Encode(summary))
	// Without its monotonic reading, the time comes even if the machine has slept through it.
	p.due.Store(url, time.Now().Add(pause(summary, time.Since(time.UnixMilli(next.Updated)), failure)).Round(0))
	if next.Summary == row.Summary && next.Updated == row.Updated && slices.Equal(next.Seen, row.Seen) {
		return
	}
	if err := p.Engine.Store.Write(ctx, func(tx *store.Tx) error { return record(ctx, tx, row, next, news) }); err != nil && ctx.Err() == nil {
		slog.Warn("recording a pull request's state", "url", url, "error", err)
	}
}

// look makes only conditional requests while nothing is new.
func (p *Pulls) look(ctx context.Context, id wire.PullID, row store.Pull) (s sight, err error) {
	if s.pull, err = p.GitHub.Pull(ctx, id); err != nil {
		return s, err
	}
	if s.checks, _, err = p.checks(ctx, s.pull); err != nil {
		return s, err
	}
	if s.reviews, err = p.GitHub.Reviews(ctx, s.pull.ID); err != nil {
		return s, err
	}
	if s.comments, err = p.GitHub.Comments(ctx, s.pull.ID); err != nil {
		return s, err
	}
	// Threads are not free. Each comment on the diff comes in a review, which tells of it even within the same second.
	seen := store.Decode[marks](row.Seen)
	if s.pull.Updated.UnixMilli() != row.Updated || slices.ContainsFunc(s.reviews, func(r wire.PullReview) bool { return !seen[r.ID.String()] }) {
		s.threads, err = p.GitHub.Threads(ctx, s.pull.ID)
	}
	return s, err
}

// record commits the news with the marks that keep it from being told again.
func record(ctx context.Context, tx *store.Tx, was, now store.Pull, news News) error {
	// The repository has been renamed or moved.
	if now.Url != was.Url {
		if err := tx.RenamePull(ctx, now.Url, was.Url); err != nil {
			return err
		}
		if err := tx.RenamePullLinks(ctx, now.Url, was.Url); err != nil {
			return err
		}
	}
	if err := tx.SetPull(ctx, store.SetPullParams{Url: now.Url, Summary: now.Summary, Updated: now.Updated, Seen: now.Seen}); err != nil {
		return err
	}
	// What was there at the first look is no news.
	if was.Updated == 0 || news.empty() {
		return nil
	}
	if err := tx.DropPullNewsBefore(ctx, time.Now().Add(-newsLife).UnixMilli()); err != nil {
		return err
	}
	return tx.AddPullNews(ctx, store.AddPullNewsParams{Url: now.Url, Created: time.Now().UnixMilli(), News: store.Encode(news)})
}

func summarise(pull wire.Pull, checks []wire.PullCheck, verdicts []wire.PullReview) wire.LinkedPull {
	linked := wire.LinkedPull{
		ID: pull.ID, URL: pull.URL, Title: pull.Title, State: pull.State, Draft: pull.Draft, Mine: pull.Mine, Branch: pull.Head.Branch, Head: pull.Head.Commit,
		Checks: github.Overall(checks), Conflicts: pull.State == wire.PullOpen && pull.Mergeable == "dirty",
	}
	for _, review := range verdicts {
		if linked.Verdict != wire.PullObjects {
			linked.Verdict = review.Verdict
		}
	}
	return linked
}

// keepUp keeps the sidebar from lagging behind a pull request that the owner has just read.
func (p *Pulls) keepUp(ctx context.Context, d wire.PullDetail) {
	row, err := p.Engine.Store.GetPull(ctx, d.URL)
	if err == nil && store.Decode[wire.LinkedPull]([]byte(row.Summary)) != summarise(d.Pull, d.Checks, d.Verdicts) {
		p.refresh(ctx, d.URL)
	}
}
