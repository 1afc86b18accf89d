package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) inboxCommand() *cobra.Command {
	return &cobra.Command{
		Use: "inbox", Short: "List the approvals, questions, plans and failures that wait for you",
		Example: "  osmia inbox",
		RunE: run(func(ctx context.Context, _ []string) error {
			items, err := persist(ctx, a, wire.ListInbox, wire.None{})
			if err != nil {
				return err
			}
			if a.json || len(items) == 0 {
				return list(a, items, table[wire.InboxItem]{empty: "Nothing waits for you."})
			}
			cards := make([]string, len(items))
			for i, item := range items {
				if item.Kind == wire.InboxProposal {
					item.Why = a.whyStale(ctx, item.ID)
				}
				cards[i] = inboxCard(a.out, item)
			}
			a.out.printf("%s", strings.Join(cards, "\n"))
			return nil
		}),
	}
}

// inboxCard shows an item whole, since a table would cut the very command that is up for approval.
func inboxCard(s *screen, item wire.InboxItem) string {
	card := fmt.Sprintf("%s  %s  %s  %s\n", item.ID, s.paint(tone(item.Kind), string(item.Kind)),
		s.paint(bold, oneLine(plain(item.ThreadTitle))), s.paint(dim, relative(item.Time)))
	hint := func(format string, args ...any) {
		card += s.paint(dim, indent(oneLine(exact(fmt.Sprintf(format, args...))), "  "))
	}
	switch item.Kind {
	case wire.InboxFailure:
		card += indent(plain(item.Summary), "  │ ")
		if item.Prompt != "" {
			hint("osmia resume %s --prompt %s", item.Thread, item.Prompt)
		}
		if item.Schedule != "" {
			hint("osmia schedule runs %s --output", item.Schedule)
		}
		hint("osmia dismiss %s", item.ID)
	case wire.InboxQuestion:
		var questions []string
		for _, question := range item.Questions {
			questions = append(questions, describeQuestion(question))
		}
		card += indent(exact(strings.Join(questions, "\n")), "  │ ")
		hint("osmia answer %s%s", item.ID, strings.Repeat(" TEXT", len(item.Questions)))
		hint("osmia deny %s", item.ID)
	case wire.InboxNotice:
		card += indent(plain(item.Summary), "  │ ")
		hint("osmia dismiss %s", item.ID)
	case wire.InboxReview:
		card += indent(plain(strings.TrimSpace(item.Summary+". "+item.Why)), "  │ ")
		hint("osmia review show %s", item.Review)
	case wire.InboxProposal:
		card += indent(exact(item.Summary+"\n"+item.Input), "  │ ")
		if item.Why != "" {
			hint("Out of date: %s", item.Why)
			hint("osmia dismiss %s", item.ID)
			break
		}
		hint("osmia approve %s", item.ID)
		hint("osmia deny %s [--reason TEXT]", item.ID)
	case wire.InboxPlan:
		card += indent(exact(item.Input), "  │ ")
		hint("osmia approve %s", item.ID)
		hint("osmia deny %s --reason TEXT   (what should change)", item.ID)
	default:
		card += describeApproval(item)
		hint("osmia approve %s", item.ID)
		if item.Always != "" {
			hint("osmia approve %s --always   (%s)", item.ID, item.Always)
		}
		hint("osmia deny %s", item.ID)
	}
	return card
}

func describeApproval(item wire.InboxItem) (text string) {
	if item.Summary != item.Input {
		text += indent(exact(item.Summary), "  │ ")
	}
	if item.Input != "" {
		text += indent(exact(item.Input), "  │ ")
	}
	return text + indent(oneLine(exact(item.Why)), "  ")
}

func (a *app) approveCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "approve ID", Short: "Allow what an agent asked for, approve its plan, or raise a limit",
		Example:           "  osmia approve k3f9\n  osmia approve k3f9 --always\n  osmia approve k3f9 --always --thread",
		ValidArgsFunction: a.inboxItems(wire.InboxApproval, wire.InboxProposal, wire.InboxBudget, wire.InboxPlan),
	}
	always := command.Flags().Bool("always", false, "also allow it from now on in this project")
	threadOnly := command.Flags().Bool("thread", false, "with --always: only in this thread")
	command.RunE = run(func(ctx context.Context, args []string) error {
		if *always {
			return a.answer(ctx, args[0], wire.InboxAnswer{Answer: wire.AnswerAlways, ThreadOnly: *threadOnly})
		}
		if *threadOnly {
			return usagef("--thread goes with --always")
		}
		return a.answer(ctx, args[0], wire.InboxAnswer{Answer: wire.AnswerAllow})
	})
	return command
}

func (a *app) denyCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "deny ID", Short: "Refuse what an agent asked for; its turn goes on",
		Example: `  osmia deny k3f9 --reason "Use the staging database"`, ValidArgsFunction: a.inboxItems(wire.InboxApproval, wire.InboxProposal, wire.InboxBudget, wire.InboxQuestion, wire.InboxPlan),
	}
	reason := command.Flags().String("reason", "", "the `text` that the agent is told")
	command.RunE = run(func(ctx context.Context, args []string) error {
		text, err := readText(ctx, *reason)
		if err != nil {
			return err
		}
		return a.answer(ctx, args[0], wire.InboxAnswer{Answer: wire.AnswerDeny, Reason: text})
	})
	return command
}

func (a *app) dismissCommand() *cobra.Command {
	return &cobra.Command{
		Use: "dismiss ID", Short: "Clear a failure or an agent's message from the inbox",
		Example: "  osmia dismiss k3f9", ValidArgsFunction: a.inboxItems(wire.InboxFailure, wire.InboxNotice, wire.InboxReview),
		RunE: run(func(ctx context.Context, args []string) error {
			return a.answer(ctx, args[0], wire.InboxAnswer{Answer: wire.AnswerDismiss})
		}),
	}
}

func (a *app) answer(ctx context.Context, id string, answer wire.InboxAnswer) error {
	answer.ID = id
	item, err := persist(ctx, a, wire.AnswerInbox, answer)
	if err != nil {
		return err
	}
	return a.show(item, "%s: %s", answered(answer.Answer), exact(item.Summary))
}

func answered(answer wire.Answer) string {
	switch answer {
	case wire.AnswerAllow:
		return "Allowed"
	case wire.AnswerAlways:
		return "Always allowed"
	case wire.AnswerReply:
		return "Answered"
	case wire.AnswerDeny:
		return "Denied"
	default:
		return "Dismissed"
	}
}

func (a *app) inboxItems(kinds ...wire.InboxKind) cobra.CompletionFunc {
	return positions(offer(a, wire.ListInbox, wire.None{}, func(item wire.InboxItem) (string, string) {
		if !slices.Contains(kinds, item.Kind) {
			return "", ""
		}
		return item.ID, exact(item.Summary)
	}))
}
