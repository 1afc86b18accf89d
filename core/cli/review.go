package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) reviewCommand() *cobra.Command {
	return group("review", "Have one agent or a team review a pull request or local changes",
		a.reviewStartCommand(), a.reviewListCommand(), a.reviewShowCommand(), a.reviewRetryCommand(), a.reviewContinueCommand(),
		a.onReview("cancel ID", "End a review's jobs, or put its proposal away", "cancel k3f9", func(ctx context.Context, ref wire.ByID, _ []string) error {
			review, err := persist(ctx, a, wire.CancelReview, ref)
			if err != nil {
				return err
			}
			return a.show(review, "Cancelled. Undo it with: osmia review retry %s", review.ID)
		}),
		a.reviewEditCommand(), a.reviewSubmitCommand(), a.reviewSendCommand())
}

// onReview is a command whose first argument is a review.
func (a *app) onReview(use, short, example string, body func(context.Context, wire.ByID, []string) error) *cobra.Command {
	reviews := offer(a, wire.ListReviews, wire.ReviewFilter{}, func(r wire.ReviewSummary) (string, string) { return r.ID, r.Title })
	return &cobra.Command{
		Use: use, Short: short, Example: "  osmia review " + example, ValidArgsFunction: positions(reviews),
		RunE: run(func(ctx context.Context, args []string) error { return body(ctx, wire.ByID{ID: args[0]}, args[1:]) }),
	}
}

func (a *app) reviewStartCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "start [PR]", Short: "Start a review, in a thread of its own",
		Long: "Review a pull request, a local branch or a thread's changes. Nothing is posted until `osmia review submit`.\n" +
			"PR is an address, owner/repo#12, or a number in the repository of the thread, the project or the folder.",
		Example: `  osmia review start acme/shop#12 --team
  osmia review start --thread fix --wait
  osmia review start --branch feature --with claude:opus,codex --wait --fail-on P1 --json`,
	}
	var request wire.NewReview
	flags := command.Flags()
	flags.StringVar(&request.Thread, "thread", "", "review this `thread`'s changes or, with a PR or a branch, link the review from it")
	flags.StringVar(&request.Branch, "branch", "", "review the commits of this local `branch`")
	flags.StringVar(&request.Base, "base", "", "with --branch: the `branch` that it will land on (default: the repository's default branch)")
	flags.StringVar(&request.Project, "project", "", "find the number or the branch in this `project`")
	flags.StringVar(&request.Dir, "dir", ".", "find the number or the branch in this `folder`")
	flags.BoolVar(&request.Changed, "changed", false, "review only what changed since the last review")
	flags.StringVar(&request.Key, "key", "", "the same `key` twice is one review")
	team, single := flags.Bool("team", false, "use the team of the settings"), flags.Bool("single", false, "use the one reviewer of the settings")
	with := flags.StringSlice("with", nil, "use this reviewer, as `HARNESS[:MODEL]`; give up to 5, the lead first")
	finish := a.reviewWaitFlags(command)
	command.MarkFlagsMutuallyExclusive("team", "single", "with")
	command.MarkFlagsMutuallyExclusive("thread", "project", "dir")
	completeFlag(command, "thread", a.threads())
	completeFlag(command, "project", a.projects())
	completeFlag(command, "dir", folders)
	completeFlag(command, "with", a.harnesses())
	command.RunE = run(func(ctx context.Context, args []string) error {
		if request.Pull = append(args, "")[0]; request.Pull+request.Branch+request.Thread == "" || len(args) > 0 && request.Pull == "" {
			return usagef("name a pull request, or give --thread or --branch")
		}
		if len(*with) > wire.MaxTeam {
			return usagef("a team has %d members at most", wire.MaxTeam)
		}
		dirs, err := absolute(request.Dir)
		if err != nil {
			return err
		}
		if request.With, err = parseAgents(*with, ""); err != nil {
			return err
		}
		if request.Dir, request.Key = dirs[0], keyOr(request.Key); flags.Changed("team") || *single {
			request.Team = team
		}
		progress := a.startProgress("Checking the reviewers")
		review, err := persist(ctx, a, wire.StartReview, request)
		progress.stop()
		return finish(ctx, review, err)
	})
	return command
}

// reviewWaitFlags adds --wait and --fail-on, and returns what ends a command that has set a review going.
func (a *app) reviewWaitFlags(command *cobra.Command) func(context.Context, wire.Review, error) error {
	var threshold wire.Priority
	wait := command.Flags().Bool("wait", false, "wait for the findings, through rate limits and restarts")
	choice[wire.Priority]{&threshold, wire.Priorities}.addFlag(command, "fail-on", "wait, and exit with 1 on a finding this grave")
	return func(ctx context.Context, review wire.Review, err error) error {
		if err != nil {
			return err
		}
		if !*wait && threshold == "" {
			return a.show(review, "Review %s is %s. Follow it with: osmia review show %[1]s", review.ID, review.State)
		}
		if review, err = a.awaitReview(ctx, review); err != nil {
			return err
		}
		return cmp.Or(a.printReview(review), judge(review, threshold))
	}
}

func (a *app) awaitReview(ctx context.Context, review wire.Review) (wire.Review, error) {
	ref := wire.ByID{ID: review.ID}
	progress := a.startProgress(reviewProgress(review))
	defer progress.stop()
	err := a.follow(ctx, wire.Follow{Cursor: -1}, func(event wire.Event) error {
		if event.Topic != wire.TopicReady && event.ID != ref.ID {
			return nil
		}
		now, err := persist(ctx, a, wire.GetReview, ref)
		if err != nil {
			return err
		}
		if now.State.Active() && now.Reason != "" && now.Reason != review.Reason {
			progress.print(plain(now.Reason) + " It goes on at " + stamp(now.Until) + ".\n")
		}
		progress.set(reviewProgress(now))
		if review = now; !review.State.Active() {
			return errReviewRests
		}
		return nil
	})
	if errors.Is(err, errReviewRests) {
		err = nil
	}
	return review, err
}

var errReviewRests = errors.New("the review waits for the owner")

// judge gives a script the exit status. An earlier review's finding counts for as long as its lines stand.
func judge(review wire.Review, threshold wire.Priority) error {
	switch review.State {
	case wire.ReviewPaused:
		return fmt.Errorf("the review is paused; take it up with `osmia review retry %s`", review.ID)
	case wire.ReviewCancelled:
		return fmt.Errorf("the review was cancelled; take it up with `osmia review retry %s`", review.ID)
	}
	claims := slices.Clone(review.Standing)
	for _, finding := range review.Findings {
		claims = append(claims, finding.Claim)
	}
	if grave := slices.DeleteFunc(claims, func(c wire.Claim) bool { return c.Priority > threshold }); len(grave) > 0 {
		return fmt.Errorf("the review has %s of priority %s or graver", counted(len(grave), "finding"), threshold)
	}
	return nil
}

func (a *app) reviewRetryCommand() (command *cobra.Command) {
	var reviewer int
	var finish func(context.Context, wire.Review, error) error
	command = a.onReview("retry ID", "Take up a paused or cancelled review, running only what has no result", "retry k3f9 --reviewer 2 --wait",
		func(ctx context.Context, ref wire.ByID, _ []string) error {
			review, err := call(ctx, a, wire.RetryReview, wire.ReviewRetry{ByID: ref, Reviewer: reviewer})
			return finish(ctx, review, err)
		})
	command.Flags().IntVar(&reviewer, "reviewer", 0, "retry only the reviewer with this `number`")
	finish = a.reviewWaitFlags(command)
	return command
}

func (a *app) reviewContinueCommand() *cobra.Command {
	var finish func(context.Context, wire.Review, error) error
	command := a.onReview("continue ID", "Go on without the reviewers that failed, if a majority remains", "continue k3f9 --wait",
		func(ctx context.Context, ref wire.ByID, _ []string) error {
			review, err := call(ctx, a, wire.ContinueReview, ref)
			return finish(ctx, review, err)
		})
	finish = a.reviewWaitFlags(command)
	return command
}
