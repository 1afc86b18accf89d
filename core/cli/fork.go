package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

// forkCommand copies a conversation into a new thread, or else a new tab.
func (a *app) forkCommand(newThread bool) *cobra.Command {
	noun, request := "tab", wire.NewFork{NewThread: newThread}
	if newThread {
		noun = "thread"
	}
	command := a.onTab("fork THREAD", "Copy a conversation into a new "+noun+", in the same folders", "osmia "+noun+" fork fix --before k3f9",
		func(ctx context.Context, target wire.Target, _ []string) error {
			request.Target, request.Key = target, keyOr(request.Key)
			fork, err := persist(ctx, a, wire.ForkTab, request)
			if err != nil {
				return err
			}
			return a.showFork(fork, newThread)
		})
	command.Flags().StringVar(&request.Before, "before", "", "copy only what came before the prompt with this `id`")
	command.Flags().StringVar(&request.Key, "key", "", "the same `key` twice is one fork")
	if newThread {
		command.Short = "Copy a conversation into a new thread, in the same folders or a new worktree"
		command.Flags().BoolVar(&request.Worktree, "worktree", false, "work in a new worktree, which starts with the same commit and uncommitted files")
	}
	return command
}

func (a *app) showFork(fork wire.Fork, newThread bool) error {
	omitted := ""
	if fork.Text != "" {
		omitted = " It ends just before:\n" + strings.TrimSuffix(indent(fork.Text, "> "), "\n")
	}
	if newThread {
		return a.show(struct {
			wire.Thread
			Text string `json:"text,omitempty"`
		}{fork.Thread, fork.Text}, "Forked into thread %s.%s%s", named(fork.Thread), omitted, aboutWorktree(fork.Thread))
	}
	tab, err := tabOf(fork.Thread, fork.Conversation)
	if err != nil {
		return err
	}
	return a.show(struct {
		wire.Conversation
		Text string `json:"text,omitempty"`
	}{tab, fork.Text}, "Forked into tab %s.%s", tab.ID, omitted)
}
