package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/client"
	"osmia/core/wire"
)

func (a *app) sendCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "send THREAD TEXT", Short: "Queue a prompt",
		Long: "Queue a prompt. It is on disk before this returns, and reaches the agent once.\nA TEXT of - reads standard input.",
		Example: `  osmia send fix "Make the failing test pass"
  git diff | osmia send review - --wait
  osmia send fix "Leave the API as it is" --steer
  osmia send fix "Match this design" --attach mockup.png
  osmia send fix "Deploy" --key deploy-42`,
		ValidArgsFunction: positions(a.threads()),
	}
	target, wait := tabFlag(command), waitFlag(command)
	key := command.Flags().String("key", "", "the same `key` twice is one prompt")
	steer := command.Flags().Bool("steer", false, "join the running turn instead of waiting for it")
	files := command.Flags().StringArray("attach", nil, "attach this `file` or image; can be repeated")
	completeFlag(command, "attach", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault))
	command.RunE = run(func(ctx context.Context, args []string) error {
		text, err := readText(ctx, args[1])
		if err != nil {
			return err
		}
		attachments, err := a.upload(ctx, *files)
		if err != nil {
			return err
		}
		prompt, err := persist(ctx, a, wire.SendPrompt, wire.NewPrompt{Target: target(args[0]), Text: text, Attachments: attachments, Steer: *steer, Key: keyOr(*key)})
		if err != nil {
			return err
		}
		return a.reportPrompt(ctx, prompt, *wait)
	})
	return command
}

func (a *app) resumeCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "resume THREAD", Aliases: []string{"resend"}, Short: "Pick up a turn that failed, was stopped or was interrupted",
		Long: "Pick up a thread's last turn if it did not complete. An agent that had the prompt is asked to continue;\n" +
			"otherwise the prompt is sent again.",
		Example: "  osmia resume fix --wait", ValidArgsFunction: positions(a.threads()),
	}
	target, wait := tabFlag(command), waitFlag(command)
	earlier := command.Flags().String("prompt", "", "pick up the turn of the prompt with this `id` instead")
	command.RunE = run(func(ctx context.Context, args []string) (err error) {
		id := *earlier
		if id == "" {
			if id, err = a.lastUnfinished(ctx, target(args[0])); err != nil {
				return err
			}
		}
		prompt, err := persist(ctx, a, wire.ResumePrompt, wire.ByID{ID: id})
		if err != nil {
			return err
		}
		return a.reportPrompt(ctx, prompt, *wait)
	})
	return command
}

func waitFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("wait", false, "wait for the turn to end and print the reply")
}

// lastUnfinished is the prompt of the last turn, unless that completed.
func (a *app) lastUnfinished(ctx context.Context, target wire.Target) (string, error) {
	page, err := persist(ctx, a, wire.ReadLog, wire.LogQuery{Target: target})
	if err != nil {
		return "", err
	}
	for _, item := range slices.Backward(page.Items) {
		if item.Kind == wire.KindTurn && item.Outcome == wire.TurnCompleted {
			break
		}
		if item.Kind == wire.KindTurn {
			return item.Prompt, nil
		}
	}
	return "", errors.New("the thread has no unfinished turn to pick up; give it more work with `osmia send`")
}

func (a *app) reportPrompt(ctx context.Context, prompt wire.Prompt, wait bool) error {
	if !wait {
		return a.show(prompt, "Accepted prompt %s. Follow it with: osmia log %s --follow", prompt.ID, prompt.Thread)
	}
	stop := a.watch(ctx, wire.Target{Thread: prompt.Thread, Tab: prompt.Conversation})
	ended, err := client.Persist(ctx, a.client, wire.AwaitPrompt, wire.ByID{ID: prompt.ID})
	stop()
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("no longer waiting, but the prompt goes on; end its turn with `osmia thread stop %s`", prompt.Thread)
	}
	if err != nil {
		return err
	}
	said := ended.Reply
	// One of Osmia's own commands has no reply, but says what it did.
	if ended.Outcome == wire.TurnCompleted {
		said = cmp.Or(said, ended.Reason)
	}
	if a.json || said != "" {
		if err := a.show(ended, "%s", strings.TrimRight(said, "\n")); err != nil {
			return err
		}
	}
	if ended.Outcome == wire.TurnCompleted {
		return nil
	}
	reason := strings.TrimRight(cmp.Or(ended.Reason, "no reason was given"), ".\n")
	return fmt.Errorf("the turn ended as %s (%s); pick it up with `osmia resume %s`", ended.Outcome, reason, prompt.Thread)
}
