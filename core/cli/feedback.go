package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) prAddressCommand() *cobra.Command {
	var request wire.NewFeedback
	var setup *wire.Setup
	var wait, dryRun *bool
	command := a.onPull("address [PR]", "Have an agent address the open comments and failed checks, on the branch",
		"osmia pr address 12 --dry-run\n  osmia pr address acme/shop#12 --trust alice --note 'Keep the API as it is' --wait",
		func(ctx context.Context, ref wire.PullRef, _ []string) error {
			if *dryRun {
				return a.previewFeedback(ctx, ref)
			}
			request.PullRef, request.Agent, request.Key = ref, *setup, keyOr(request.Key)
			return a.addressFeedback(ctx, request, *wait)
		})
	setup, wait = a.setupFlags(command), waitFlag(command)
	flags := command.Flags()
	flags.Lookup("harness").Usage = "the `harness` (default: feedback_agent in the settings)"
	dryRun = flags.Bool("dry-run", false, "say what is open and who wrote it, and start nothing")
	flags.StringVar(&request.Note, "note", "", "add this `text` of your own to the prompt")
	flags.StringSliceVar(&request.Trust, "trust", nil, "you have read this `login`'s comments, so they do not hold the agent to asking")
	flags.BoolVar(&request.TrustBranch, "trust-branch", false, "let someone else's branch run its scripts and hooks")
	flags.StringVar(&request.Key, "key", "", "the same `key` twice is one prompt")
	command.MarkFlagsMutuallyExclusive("dry-run", "wait")
	return command
}

func (a *app) previewFeedback(ctx context.Context, ref wire.PullRef) error {
	p, err := askGitHub(ctx, a, wire.PreviewFeedback, ref)
	if err != nil {
		return err
	}
	lines := []string{fmt.Sprintf("%s has %s, %s and %s.", p.Pull,
		wire.Counted(p.Threads, "open thread"), wire.Counted(p.Comments, "other comment"), wire.Counted(p.Checks, "failed check"))}
	switch {
	case p.Obstacle != "":
		return a.show(p, "%s\nIt cannot be addressed: %s.", lines[0], p.Obstacle)
	case p.Thread != "":
		lines = append(lines, "They would go to thread "+p.Thread+".")
	default:
		lines = append(lines, fmt.Sprintf("They would go to a new thread in %s, on %s in %s mode.", p.Project, p.Agent.Harness, p.Agent.Permissions))
	}
	if len(p.Outsiders) > 0 {
		lines = append(lines, "Other people wrote some of it, so the agent would ask first. Once you have read it, add: --trust "+strings.Join(p.Outsiders, ","))
	}
	if p.Untrusted {
		lines = append(lines, "The branch is someone else's, so no script or hook would run. Once you have read it, add: --trust-branch")
	}
	return a.show(p, "%s", strings.Join(lines, "\n"))
}

func (a *app) addressFeedback(ctx context.Context, request wire.NewFeedback, wait bool) error {
	start, err := askGitHub(ctx, a, wire.AddressFeedback, request)
	if err != nil {
		return err
	}
	if len(start.Outsiders) > 0 {
		a.note("The feedback has words by %s, so the agent asks before all but reading; see `osmia inbox`.", strings.Join(start.Outsiders, ", "))
	}
	if advice := worktreeAdvice(start.Thread); advice != "" {
		a.note("%s", advice)
	}
	if wait {
		return a.reportPrompt(ctx, wire.Prompt{ID: start.Prompt, Thread: start.ID, Conversation: start.Conversations[0].ID}, true)
	}
	return a.show(start, "%s has the feedback, in %s.\nFollow it with: osmia log %s --follow", named(start.Thread), start.Dir, start.ID)
}
