package cli

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) prReviewCommand() *cobra.Command {
	return group("review", "Write a review by hand; it stays on this machine until you submit it",
		a.prReviewAddCommand(), a.prReviewSubmitCommand(),
		a.onPull("show [PR]", "Print the pending review", "osmia pr review show 12", func(ctx context.Context, ref wire.PullRef, _ []string) error {
			return a.showPending(askGitHub(ctx, a, wire.GetPending, ref))
		}),
		a.onPull("rm PR ID", "Remove a pending comment", "osmia pr review rm 12 k3vq", a.removePending),
		a.onPull("discard [PR]", "Drop the pending review, and print what it held", "osmia pr review discard 12", func(ctx context.Context, ref wire.PullRef, _ []string) error {
			return a.showPending(call(ctx, a, wire.DiscardPending, ref))
		}))
}

func (a *app) showPending(review wire.PendingReview, err error) error {
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(review)
	case review.Unsure:
		a.note("GitHub did not confirm this review. Submitting again posts it only if it is not there.")
	case review.Body == "" && len(review.Comments) == 0:
		a.note("Nothing is pending. Add a comment with `osmia pr review add PR PLACE TEXT`.")
	}
	a.quote(review.Body, "│ ")
	for _, comment := range review.Comments {
		place := comment.Location()
		if comment.Outdated {
			place += " (outdated: it goes in the summary)"
		}
		a.headline(cyan, "%s  %s", comment.ID, place)
		a.quote(comment.Body, "│ ")
	}
	return nil
}

func (a *app) prReviewAddCommand() *cobra.Command {
	var old bool
	command := a.onPull("add PR PLACE TEXT", "Add a pending comment at PATH:LINE or PATH:LINE-LINE", `osmia pr review add 12 src/cart.ts:12-14 "This rounds twice"`,
		func(ctx context.Context, ref wire.PullRef, args []string) error {
			body, err := readText(ctx, args[1])
			if err != nil {
				return err
			}
			d, err := a.readPull(ctx, wire.PullRead{PullRef: ref})
			if err != nil {
				return err
			}
			comment := wire.PendingComment{ID: strings.ToLower(rand.Text()[:6]), Head: d.Head.Commit, DiffComment: wire.DiffComment{DiffPlace: parsePlace(args[0], old), Body: body}}
			review, err := askGitHub(ctx, a, wire.EditPending, wire.PendingEdit{PullRef: wire.PullRef{Pull: d.URL}, Save: []wire.PendingComment{comment}})
			if err != nil {
				return err
			}
			return a.show(comment, "Added %s. %s pending; post with: osmia pr review submit %s", comment.ID, counted(len(review.Comments), "comment"), d.ID)
		})
	command.Flags().BoolVar(&old, "old", false, "the lines are those of the old side")
	return command
}

func (a *app) removePending(ctx context.Context, ref wire.PullRef, ids []string) error {
	review, err := askGitHub(ctx, a, wire.GetPending, ref)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(review.Comments, func(c wire.PendingComment) bool { return c.ID == ids[0] }) {
		return wire.Errorf(wire.NotFound, "no pending comment has the id %.100q; see `osmia pr review show`", ids[0])
	}
	return a.showPending(persist(ctx, a, wire.EditPending, wire.PendingEdit{PullRef: ref, Remove: ids}))
}

func (a *app) prReviewSubmitCommand() (command *cobra.Command) {
	var in wire.PendingSubmission
	command = a.onPull("submit PR", "Post the pending review", `osmia pr review submit 12 --verdict approve --body "Looks right"`,
		func(ctx context.Context, ref wire.PullRef, _ []string) (err error) {
			in.PullRef, in.Key = ref, keyOr(in.Key)
			if in.Body, err = textFlag(ctx, command, "body"); err != nil {
				return err
			}
			review, err := askGitHub(ctx, a, wire.SubmitPending, in)
			if err != nil {
				return err
			}
			return a.show(review, "You %s: %s", verdictWords[review.Verdict], review.URL)
		})
	choice[wire.PullVerdict]{&in.Verdict, []wire.PullVerdict{wire.PullComments, wire.PullApproves, wire.PullObjects}}.addFlag(command, "verdict", "what it concludes (default: the one kept, or comment)")
	command.Flags().String("body", "", "its summary, as `text`; - reads standard input")
	command.Flags().StringVar(&in.Key, "key", "", "the same `key` twice is one review")
	return command
}
