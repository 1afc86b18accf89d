package cli

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) queueCommand() *cobra.Command {
	return group("queue", "Change the prompts that wait their turn",
		a.onTab("list THREAD", "List the prompts that the agent has yet to get", "osmia queue list fix", a.listQueue),
		&cobra.Command{Use: "edit ID TEXT", Short: "Replace a queued prompt's text", Example: `  osmia queue edit k3f9 "Run only the unit tests"`, RunE: run(a.editQueued)},
		&cobra.Command{Use: "move ID POSITION", Short: "Move a queued prompt; 1 is next", Example: "  osmia queue move k3f9 1", RunE: run(a.moveQueued)},
		&cobra.Command{
			Use: "steer ID", Short: "Have a queued prompt join the running turn", Example: "  osmia queue steer k3f9",
			RunE: run(func(ctx context.Context, args []string) error {
				return a.changeQueued(ctx, args[0], wire.PromptEdit{Steer: true}, "Steering with")
			}),
		},
		&cobra.Command{Use: "rm ID", Short: "Take a prompt out of the queue", Example: "  osmia queue rm k3f9", RunE: run(a.removeQueued)})
}

func (a *app) listQueue(ctx context.Context, target wire.Target, _ []string) error {
	page, err := persist(ctx, a, wire.ReadLog, wire.LogQuery{Target: target, Limit: 1})
	if err != nil {
		return err
	}
	// A stream begins with the queue as it stands.
	var queue []wire.Prompt
	err = a.follow(ctx, after(page), func(event wire.Event) error {
		if event.Topic == wire.TopicQueue {
			queue = event.Queue
		}
		if event.Topic == wire.TopicReady {
			return errReached
		}
		return nil
	})
	if !errors.Is(err, errReached) {
		return err
	}
	return list(a, queue, table[wire.Prompt]{
		headings: []string{"ID", "STAGE", "FROM", "TEXT"},
		row: func(p wire.Prompt) []cell {
			stage := toned(p.Stage)
			if p.Steer {
				stage.text = "steering"
			}
			return []cell{{text: p.ID}, stage, {text: string(p.Origin)}, {text: p.Text + attached(p.Attachments)}}
		},
		empty: "Nothing is queued.",
	})
}

func (a *app) editQueued(ctx context.Context, args []string) error {
	text, err := readText(ctx, args[1])
	if err != nil {
		return err
	}
	if strings.TrimSpace(text) == "" {
		return usagef("TEXT is empty, and `osmia queue rm` is what removes a prompt")
	}
	return a.changeQueued(ctx, args[0], wire.PromptEdit{Text: text}, "Changed")
}

func (a *app) moveQueued(ctx context.Context, args []string) error {
	position, err := strconv.Atoi(args[1])
	if err != nil || position < 1 {
		return usagef("the position %q is not a number from 1", args[1])
	}
	return a.changeQueued(ctx, args[0], wire.PromptEdit{Position: position}, "Moved")
}

func (a *app) changeQueued(ctx context.Context, id string, edit wire.PromptEdit, done string) error {
	edit.ID = id
	prompt, err := call(ctx, a, wire.EditPrompt, edit)
	if err != nil {
		return err
	}
	return a.show(prompt, "%s prompt %s.", done, prompt.ID)
}

func (a *app) removeQueued(ctx context.Context, args []string) error {
	prompt := wire.ByID{ID: args[0]}
	if _, err := call(ctx, a, wire.CancelPrompt, prompt); err != nil {
		return err
	}
	return a.show(prompt, "Removed prompt %s.", prompt.ID)
}
