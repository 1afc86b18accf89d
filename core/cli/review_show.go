package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) reviewListCommand() *cobra.Command {
	var filter wire.ReviewFilter
	command := &cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List reviews, the newest first", Example: "  osmia review list --thread fix"}
	command.Flags().StringVar(&filter.Thread, "thread", "", "only those of this `thread`")
	completeFlag(command, "thread", a.threads())
	command.RunE = run(func(ctx context.Context, _ []string) error {
		reviews, err := persist(ctx, a, wire.ListReviews, filter)
		if err != nil {
			return err
		}
		return list(a, reviews, table[wire.ReviewSummary]{
			headings: []string{"ID", "STATE", "FINDINGS", "VERDICT", "STARTED", "OF"},
			row: func(r wire.ReviewSummary) []cell {
				return []cell{{text: r.ID}, toned(r.State), {text: strconv.Itoa(r.Count)}, {text: string(r.Verdict)}, {relative(r.Created), dim}, {r.Title, bold}}
			},
			empty: "No reviews. Start one with `osmia review start`.",
		})
	})
	return command
}

func (a *app) reviewShowCommand() (command *cobra.Command) {
	var attempt, page int
	command = a.onReview("show ID", "Show a review's team, findings and votes", "show k3f9 --attempt 2", func(ctx context.Context, ref wire.ByID, _ []string) error {
		switch {
		case command.Flags().Changed("attempt"):
			said, err := persist(ctx, a, wire.ReadAttempt, wire.AttemptRef{ByID: ref, Attempt: attempt})
			if err != nil {
				return err
			}
			return a.show(said, "Prompt:\n%s\n\nAnswer:\n%s", said.Prompt, said.Answer)
		case command.Flags().Changed("input"):
			input, err := persist(ctx, a, wire.ReadInput, wire.InputRef{ByID: ref, Page: page})
			if err != nil {
				return err
			}
			return a.show(input, "%s", input.Text)
		}
		review, err := persist(ctx, a, wire.GetReview, ref)
		if err != nil {
			return err
		}
		return a.printReview(review)
	})
	command.Flags().IntVar(&attempt, "attempt", 0, "print the exact prompt and answer of the attempt with this `number`")
	command.Flags().IntVar(&page, "input", 0, "print this `page` of the frozen input: 0 for the feedback, and from 1 the diff")
	command.MarkFlagsMutuallyExclusive("attempt", "input")
	return command
}

func reviewProgress(r wire.Review) string {
	if r.State != wire.ReviewRunning || r.Stage == wire.Preparing {
		return cmp.Or(r.Reason, map[bool]string{true: "Posting the review", false: "Preparing the input"}[r.State == wire.ReviewSubmitting])
	}
	done := slices.DeleteFunc(slices.Clone(r.Team), func(m wire.Reviewer) bool { return m.State != wire.ReviewerDone })
	return fmt.Sprintf("Stage %s: %d of %d done", r.Stage, len(done), len(r.Team))
}

func spentOn(usage wire.Usage) string {
	return costOf(wire.Result{USD: usage.USD, Tokens: usage.Input + usage.Output})
}

func (a *app) printReview(r wire.Review) error {
	if a.json {
		return a.printJSON(r)
	}
	a.out.printf("%s\nReview %s is %s.", a.out.paint(bold, plain(r.Title)), r.ID, a.out.paint(tone(r.State), string(r.State)))
	if r.Commit != "" {
		a.out.printf(" It covers %s at %.7s.", counted(r.Files, "file"), r.Commit)
	}
	if a.out.printf("\n"); r.Reason != "" || r.State.Active() {
		a.out.printf("%s\n", plain(reviewProgress(r)))
	}
	if r.State.Active() && r.Reason != "" {
		a.out.printf("It goes on at %s.\n", stamp(r.Until))
	}
	if len(r.Attempts) > 0 {
		a.out.printf("\n")
		if err := list(a, r.Team, teamTable(r)); err != nil {
			return err
		}
	}
	for _, finding := range r.Findings {
		a.printFinding(finding)
	}
	for _, finding := range r.Excluded {
		a.out.printf("\n%s\n", a.out.paint(dim, oneLine(plain(fmt.Sprintf("%d. %s: %s %s%s", finding.Number, finding.Excluded, finding.Location(), finding.Title, votesOn(finding))))))
	}
	for _, claim := range r.Standing {
		a.out.printf("\n%s\n", oneLine(plain(fmt.Sprintf("From an earlier review: %s %s %s", claim.Priority, claim.Location(), claim.Title))))
	}
	if r.Stage == wire.Proposed {
		a.out.printf("\n%s\n", plain(strings.TrimSpace(fmt.Sprintf("%s\nVerdict: %s, with %s.\n%s", r.Summary, r.Verdict, counted(r.Count, "finding"), r.Posted))))
	}
	a.noteNextStep(r)
	return nil
}

func teamTable(r wire.Review) table[wire.Reviewer] {
	return table[wire.Reviewer]{
		headings: []string{"#", "REVIEWER", "STATE", "COST", "ATTEMPTS"},
		row: func(member wire.Reviewer) []cell {
			var attempts []string
			for _, attempt := range r.Attempts {
				if attempt.Reviewer == member.Number {
					attempts = append(attempts, fmt.Sprintf("%d %s %s", attempt.Number, attempt.Stage, attempt.State))
				}
			}
			if member.Lead && len(r.Team) > 1 {
				member.Label += " (lead)"
			}
			return []cell{{text: strconv.Itoa(member.Number)}, {member.Label, bold}, toned(member.State), {text: spentOn(member.Usage)}, {strings.Join(attempts, ", "), dim}}
		},
	}
}

func (a *app) printFinding(f wire.Finding) {
	where := f.Location()
	if f.Old {
		where += " (old side)"
	}
	if f.Outdated {
		where += " (its lines have changed)"
	}
	a.out.printf("\n%d. %s %s%s\n", f.Number, a.out.paint(bold, plain(string(f.Priority)+" "+f.Title)), oneLine(plain(where)), votesOn(f))
	a.out.printf("%s", indent(plain(strings.TrimSpace(f.Body+"\n"+f.Evidence)), "  │ "))
}

func votesOn(f wire.Finding) string {
	var votes []string
	for _, vote := range f.Votes {
		votes = append(votes, fmt.Sprint("#", vote.Reviewer, map[bool]string{true: " yes", false: " no"}[vote.Agree]))
	}
	if votes == nil {
		return ""
	}
	return " [" + strings.Join(votes, ", ") + "]"
}

func (a *app) noteNextStep(r wire.Review) {
	switch {
	case r.CanContinue:
		a.note("Use `osmia review retry %s`, or go on with the majority: `osmia review continue %[1]s`.", r.ID)
	case r.State == wire.ReviewPaused:
		a.note("Take it up with `osmia review retry %s`.", r.ID)
	case r.State == wire.ReviewReady && r.Pull != "":
		a.note("Nothing is posted until `osmia review submit %s`.", r.ID)
	case r.State == wire.ReviewReady && r.Count > 0:
		a.note("Give the findings to an agent with `osmia review send %s`.", r.ID)
	}
}
