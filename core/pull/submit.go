package pull

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"osmia/core/github"
	"osmia/core/wire"
)

// maxQuoted is how many of an outdated comment's lines go in the summary.
const maxQuoted = 6

// SubmitPending posts the pending review, once. Whatever goes wrong, what was written stays pending.
func (p *Pulls) SubmitPending(ctx context.Context, in wire.PendingSubmission) (none wire.PullReview, err error) {
	pull, err := p.read(ctx, in.PullRef)
	if err != nil {
		return none, err
	}
	d, release, err := p.take(ctx, pull)
	if err != nil {
		return none, err
	}
	defer release()
	write, err := p.begin(ctx, in.Key, digestOf("review", pull.URL), keyLife)
	if err != nil {
		return none, err
	}
	if write.Confirmed {
		return p.recall(ctx, pull, write.Marker, d)
	}
	d.reword(in.Body, in.Verdict)
	if err := p.keep(ctx, pull, d, ""); err != nil {
		return none, err
	}
	switch posted, err := p.settle(ctx, pull, &d); {
	case err != nil:
		return none, err
	case posted != nil && !d.blank():
		return none, wire.Errorf(wire.Conflict, "the review had been posted after all, at %s; what you changed since is still pending", posted.URL)
	case posted != nil:
		return *posted, nil
	}
	review, err := p.compose(ctx, pull, d, in.Head)
	if err != nil {
		return none, err
	}
	return p.send(ctx, pull, d, write.Marker, review)
}

// recall answers a request whose review is posted. It must not pass for the posting of comments written since.
func (p *Pulls) recall(ctx context.Context, pull wire.Pull, marker string, d draft) (none wire.PullReview, err error) {
	switch posted, err := p.GitHub.Posted(ctx, pull.ID, marker); {
	case err != nil:
		return none, err
	case posted == nil:
		return none, wire.Errorf(wire.Conflict, "that key has been used for something else; give a new one")
	case len(d.Comments) > 0:
		return none, wire.Errorf(wire.Conflict, "that review is posted already, at %s; submit the comments written since with a new summary and key", posted.URL)
	default:
		return *posted, nil
	}
}

// send stores what it is about to post, so that after a crash settle knows what to look for.
func (p *Pulls) send(ctx context.Context, pull wire.Pull, d draft, marker string, review wire.NewPullReview) (wire.PullReview, error) {
	sending := d
	sending.Sent, sending.Marker = &draft{Body: d.Body, Verdict: d.Verdict, Comments: d.Comments}, marker
	if err := p.keep(ctx, pull, sending, ""); err != nil {
		return wire.PullReview{}, err
	}
	posted, err := p.GitHub.Review(ctx, pull.ID, marker, review)
	switch {
	case errors.Is(err, github.ErrUnsure):
		return posted, err
	case err != nil:
		return posted, cmp.Or(p.keep(ctx, pull, d, ""), err)
	}
	if err := p.keep(ctx, pull, draft{}, marker); err != nil {
		return posted, err
	}
	p.refresh(ctx, pull.URL)
	return posted, nil
}

// settle looks for a review that was sent and not confirmed. If it is there, the draft keeps only what has been written since.
func (p *Pulls) settle(ctx context.Context, pull wire.Pull, d *draft) (*wire.PullReview, error) {
	if d.Sent == nil {
		return nil, nil
	}
	posted, err := p.GitHub.Posted(ctx, pull.ID, d.Marker)
	if posted == nil {
		return nil, err
	}
	var left draft
	if d.Body != d.Sent.Body {
		left.Body = d.Body
	}
	if d.Verdict != d.Sent.Verdict {
		left.Verdict = d.Verdict
	}
	for _, r := range d.Comments {
		if !slices.ContainsFunc(d.Sent.Comments, func(sent remark) bool { return sent.ID == r.ID && sent.Body == r.Body }) {
			left.Comments = append(left.Comments, r)
		}
	}
	if err := p.keep(ctx, pull, left, d.Marker); err != nil {
		return nil, err
	}
	*d = left
	return posted, nil
}

// compose places the comments on the head. One whose lines are gone joins the summary, with those lines.
func (p *Pulls) compose(ctx context.Context, pull wire.Pull, d draft, seen string) (wire.NewPullReview, error) {
	review := wire.NewPullReview{Commit: pull.Head.Commit, Verdict: cmp.Or(d.Verdict, wire.PullComments)}
	if pull.Mine && review.Verdict != wire.PullComments {
		return review, wire.Errorf(wire.Invalid, "you opened %s, so GitHub takes only a comment from you; change the verdict", pull.ID)
	}
	if review.Verdict == wire.PullApproves && seen != "" && seen != review.Commit {
		return review, moved(pull)
	}
	summary := []string{d.Body}
	for _, r := range d.Comments {
		comment, err := p.place(ctx, pull, r.PendingComment)
		switch {
		case err != nil:
			return review, err
		case comment.Outdated:
			quote := strings.Join(r.Quote[max(0, len(r.Quote)-maxQuoted):], "\n    ")
			summary = append(summary, fmt.Sprintf("On lines that have changed since %.7s:\n\n    %s\n    %s\n\n%s", r.Head, r.Location(), quote, r.Body))
		default:
			review.Comments = append(review.Comments, comment.DiffComment)
		}
	}
	review.Body = strings.Trim(strings.Join(summary, "\n\n"), "\n")
	return review, nil
}
