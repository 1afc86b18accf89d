package pull

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"osmia/core/store"
	"osmia/core/wire"
)

const maxPending = 500

// draft is a pending review as it is stored. Its comments keep the lines and the head that they were written on.
type draft struct {
	Body     string
	Verdict  wire.PullVerdict
	Comments []remark
	// Sent is what was submitted with Marker, until GitHub confirms or refuses it.
	Sent   *draft `json:",omitempty"`
	Marker string `json:",omitempty"`
}

type remark struct {
	wire.PendingComment
	Quote []string
}

// blank means that it says nothing, though it may await a confirmation.
func (d draft) blank() bool {
	return d.Body == "" && len(d.Comments) == 0 && cmp.Or(d.Verdict, wire.PullComments) == wire.PullComments
}

// take waits for the turn at a pull request's pending review, and reads it.
func (p *Pulls) take(ctx context.Context, pull wire.Pull) (d draft, release func(), err error) {
	if release, err = p.turns.Take(ctx, "pending "+pull.URL); err != nil {
		return d, nil, err
	}
	data, err := p.Engine.Store.GetPendingReview(ctx, pull.URL)
	if err != nil && !store.Missing(err) {
		release()
		return d, nil, err
	}
	return store.Decode[draft](data), release, nil
}

// keep stores a draft, and with it the end of the write that had that marker, if any.
func (p *Pulls) keep(ctx context.Context, pull wire.Pull, d draft, ended string) error {
	ctx = context.WithoutCancel(ctx)
	return p.Engine.Store.Write(ctx, func(tx *store.Tx) error {
		if err := tx.ConfirmPullWrite(ctx, ended); err != nil {
			return err
		}
		if d.blank() && d.Sent == nil {
			return tx.DeletePendingReview(ctx, pull.URL)
		}
		return tx.SavePendingReview(ctx, pull.URL, store.Encode(d))
	})
}

// withPending lets do change the draft, and describes the one that it returns. It works without the network.
func (p *Pulls) withPending(ctx context.Context, ref wire.PullRef, do func(wire.Pull, draft) (draft, error)) (none wire.PendingReview, err error) {
	pull, err := p.known(ctx, ref)
	if err != nil {
		return none, err
	}
	d, release, err := p.take(ctx, pull)
	if err != nil {
		return none, err
	}
	defer release()
	// If GitHub cannot say, the draft stays unsure.
	_, _ = p.settle(ctx, pull, &d)
	if d, err = do(pull, d); err != nil {
		return none, err
	}
	review := wire.PendingReview{Body: d.Body, Verdict: cmp.Or(d.Verdict, wire.PullComments), Unsure: d.Sent != nil && !d.blank(), Comments: []wire.PendingComment{}}
	for _, r := range d.Comments {
		// One that cannot be placed now is shown as it was written.
		placed, _ := p.place(ctx, pull, r.PendingComment)
		review.Comments = append(review.Comments, placed)
	}
	return review, nil
}

// place moves a comment to the pull request's head, or marks it outdated.
func (p *Pulls) place(ctx context.Context, pull wire.Pull, comment wire.PendingComment) (wire.PendingComment, error) {
	if comment.Head == pull.Head.Commit {
		return comment, nil
	}
	now, err := p.GitHub.Diff(ctx, pull)
	if err != nil {
		return comment, err
	}
	// After a force-push GitHub may no longer have the old head.
	if then, err := p.GitHub.Diff(ctx, at(pull, comment.Head)); err == nil {
		if place, ok := now.Follow(then, comment.DiffPlace); ok {
			comment.DiffPlace, comment.Head = place, pull.Head.Commit
			return comment, nil
		}
	}
	comment.Outdated = true
	return comment, nil
}

// Pending reads the review that the owner is writing.
func (p *Pulls) Pending(ctx context.Context, ref wire.PullRef) (wire.PendingReview, error) {
	return p.withPending(ctx, ref, func(_ wire.Pull, d draft) (draft, error) { return d, nil })
}

// DiscardPending returns what it dropped, which EditPending can bring back.
func (p *Pulls) DiscardPending(ctx context.Context, ref wire.PullRef) (wire.PendingReview, error) {
	return p.withPending(ctx, ref, func(pull wire.Pull, d draft) (draft, error) {
		return d, p.keep(ctx, pull, draft{Sent: d.Sent, Marker: d.Marker}, "")
	})
}

// EditPending applies all of an edit or none of it.
func (p *Pulls) EditPending(ctx context.Context, edit wire.PendingEdit) (wire.PendingReview, error) {
	return p.withPending(ctx, edit.PullRef, func(pull wire.Pull, d draft) (draft, error) {
		d.reword(edit.Body, edit.Verdict)
		d.Comments = slices.DeleteFunc(d.Comments, func(r remark) bool { return slices.Contains(edit.Remove, r.ID) })
		for _, comment := range edit.Save {
			r, err := p.remarkOf(ctx, pull, comment)
			if err != nil {
				return d, err
			}
			if i := slices.IndexFunc(d.Comments, func(old remark) bool { return old.ID == r.ID }); i >= 0 {
				d.Comments[i] = r
			} else {
				d.Comments = append(d.Comments, r)
			}
		}
		if len(d.Comments) > maxPending {
			return d, wire.Errorf(wire.TooLarge, "a review holds %d comments at most; submit this one first", maxPending)
		}
		return d, p.keep(ctx, pull, d, "")
	})
}

func (d *draft) reword(body *string, verdict wire.PullVerdict) {
	if d.Verdict = cmp.Or(verdict, d.Verdict); body != nil {
		d.Body = *body
	}
}

// remarkOf checks a comment now, since GitHub would refuse the whole review over it.
func (p *Pulls) remarkOf(ctx context.Context, pull wire.Pull, comment wire.PendingComment) (remark, error) {
	if strings.TrimSpace(comment.Body) == "" {
		return remark{}, wire.Errorf(wire.Invalid, "the comment is empty; write something")
	}
	if comment.Line == 0 {
		return remark{}, wire.Errorf(wire.Invalid, "a review's comments need a line; give one, or comment on the file outside the review")
	}
	comment.Head, comment.Outdated = cmp.Or(comment.Head, pull.Head.Commit), false
	diff, err := p.GitHub.Diff(ctx, at(pull, comment.Head))
	if err != nil {
		return remark{}, err
	}
	quote, ok := diff.Quote(comment.DiffPlace)
	if !ok {
		return remark{}, outsideDiff(comment.DiffPlace)
	}
	return remark{comment, quote}, nil
}
