package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) reviewEditCommand() (command *cobra.Command) {
	var edit wire.ReviewEdit
	var finding wire.FindingEdit
	var place string
	var old, drop, keep bool
	command = a.onReview("edit ID", "Change a proposal's summary, its verdict or one finding",
		"edit k3f9 --finding 2 --drop\n  osmia review edit k3f9 --on src/cart.js:12-14 --priority P1 --body \"This rounds twice\"",
		func(ctx context.Context, ref wire.ByID, _ []string) error {
			for name, field := range map[string]**string{"summary": &edit.Summary, "title": &finding.Title, "body": &finding.Body, "evidence": &finding.Evidence} {
				if flag := command.Flags().Lookup(name); flag.Changed {
					text, err := readText(ctx, flag.Value.String())
					if *field = &text; err != nil {
						return err
					}
				}
			}
			if place != "" {
				finding.Place = new(parsePlace(place, old))
			}
			if drop || keep {
				finding.Keep = &keep
			}
			switch {
			case finding == wire.FindingEdit{Number: finding.Number} && (finding.Number != 0 || edit == wire.ReviewEdit{}):
				return usagef("say what to change")
			case finding.Number != 0 || finding.Place != nil:
				edit.Finding = &finding
			case finding != wire.FindingEdit{}:
				return usagef("give --finding to change a finding, or --on to add one")
			}
			edit.ByID = ref
			review, err := call(ctx, a, wire.EditReview, edit)
			if err != nil {
				return err
			}
			return a.show(review, "Saved. The verdict is %s, with %s.", review.Verdict, counted(review.Count, "finding"))
		})
	flags := command.Flags()
	flags.String("summary", "", "the review's own `text`")
	choice[wire.PullVerdict]{&edit.Verdict, []wire.PullVerdict{wire.PullComments, wire.PullApproves, wire.PullObjects, wire.AutoVerdict}}.addFlag(command, "verdict", "what the review concludes")
	flags.IntVar(&finding.Number, "finding", 0, "change the finding with this `number`")
	flags.BoolVar(&drop, "drop", false, "leave the finding out")
	flags.BoolVar(&keep, "keep", false, "bring the finding in, even if it was outvoted")
	flags.StringVar(&place, "on", "", "move the finding to `PATH:LINE[-LINE]` or, without --finding, add one there")
	flags.BoolVar(&old, "old", false, "the lines are those of the old side")
	choice[wire.Priority]{&finding.Priority, wire.Priorities}.addFlag(command, "priority", "how much the finding matters")
	for _, part := range []string{"title", "body", "evidence"} {
		flags.String(part, "", "the finding's "+part+", as `text`")
	}
	command.MarkFlagsMutuallyExclusive("drop", "keep")
	return command
}

func (a *app) reviewSubmitCommand() *cobra.Command {
	var revision int
	command := a.onReview("submit ID", "Post a proposal to GitHub, exactly once", "submit k3f9", func(ctx context.Context, ref wire.ByID, _ []string) error {
		review, err := persist(ctx, a, wire.GetReview, ref)
		if err != nil {
			return err
		}
		if revision == 0 {
			revision = review.Revision
		}
		if review, err = persist(ctx, a, wire.SubmitReview, wire.ReviewSubmission{ByID: ref, Revision: revision}); err == nil && review.State.Active() {
			a.note("%s", review.Reason)
			review, err = a.awaitReview(ctx, review)
		}
		if err == nil && review.State != wire.ReviewSubmitted {
			err = fmt.Errorf("the review is %s and not posted; see `osmia review show %s`", review.State, review.ID)
		}
		if err != nil {
			return err
		}
		return a.show(review, "Posted: %s", review.Posted)
	})
	command.Flags().IntVar(&revision, "revision", 0, "refuse unless the proposal is still at this `revision`")
	return command
}

func (a *app) reviewSendCommand() *cobra.Command {
	var target func(string) wire.Target
	command := a.onReview("send ID [THREAD]", "Give the findings to an agent: by default, that of the thread that was reviewed", "send k3f9",
		func(ctx context.Context, ref wire.ByID, args []string) error {
			to := target(append(args, "")[0])
			prompt, err := persist(ctx, a, wire.SendReview, wire.ReviewErrand{ByID: ref, Thread: to.Thread, Tab: to.Tab})
			if err != nil {
				return err
			}
			return a.show(prompt, "Sent. Follow it with: osmia log %s --follow", prompt.Thread)
		})
	target = tabFlag(command)
	return command
}
