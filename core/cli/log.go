package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

// pageSize is the most items that the daemon gives at a time.
const pageSize = 1000

func (a *app) logCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "log THREAD", Short: "Print a thread's prompts, replies and tool calls",
		Example:           "  osmia log fix\n  osmia log fix --last 10 --follow\n  osmia log fix --follow --json\n  osmia log fix --find timeout",
		ValidArgsFunction: positions(a.threads()),
	}
	target := tabFlag(command)
	last := command.Flags().IntP("last", "n", 0, "print only the last `N` items (default: all)")
	follow := command.Flags().BoolP("follow", "f", false, "keep printing as the thread goes on")
	full := command.Flags().Bool("full", false, "print tools' whole input and output, and the agent's thinking")
	find := command.Flags().String("find", "", "list only the items that hold this `text`, in any case")
	command.MarkFlagsMutuallyExclusive("find", "follow")
	command.MarkFlagsMutuallyExclusive("find", "full")
	command.RunE = run(func(ctx context.Context, args []string) error {
		if *last < 0 {
			return usagef("--last is negative")
		}
		if !command.Flags().Changed("last") {
			*last = -1
		}
		if *find != "" {
			return a.findInLog(ctx, wire.LogSearch{Target: target(args[0]), Text: *find}, *last)
		}
		thread, err := persist(ctx, a, wire.GetThread, wire.ThreadRef{Thread: args[0]})
		if err != nil {
			return err
		}
		log, err := a.readLog(ctx, target(thread.ID), *last)
		if err != nil {
			return err
		}
		from := after(log)
		if *last == 0 {
			log.Items = nil
		}
		t := &transcript{a: a, thread: thread.ID, full: *full, streamed: map[string]*reach{}, agents: map[string]wire.Item{}}
		if *follow {
			return t.follow(ctx, log.Items, from)
		}
		return t.printAll(ctx, log.Items)
	})
	return command
}

// readLog returns the last n items, or all if n is negative. For 0 it returns one, to follow from.
func (a *app) readLog(ctx context.Context, target wire.Target, n int) (wire.LogPage, error) {
	var pages [][]wire.Item
	query := wire.LogQuery{Target: target, Limit: pageSize}
	for read := 0; ; {
		if n >= 0 {
			query.Limit = min(pageSize, max(1, n-read))
		}
		page, err := persist(ctx, a, wire.ReadLog, query)
		if err != nil {
			return page, err
		}
		pages, read = append(pages, page.Items), read+len(page.Items)
		if !page.More || n >= 0 && read >= n {
			slices.Reverse(pages)
			page.Items = slices.Concat(pages...)
			return page, nil
		}
		query.Before = page.Items[0].Seq
	}
}

// after is where to follow a conversation from, given the end of its log.
func after(log wire.LogPage) wire.Follow {
	from := wire.Follow{Cursor: -1, Conversation: log.Conversation}
	if len(log.Items) > 0 {
		from.After = log.Items[len(log.Items)-1].Seq
	}
	return from
}

func (t *transcript) printAll(ctx context.Context, items []wire.Item) error {
	if !t.a.json {
		if len(items) == 0 {
			t.a.note("Nothing to show. Give the thread work with `osmia send %s TEXT`.", t.thread)
		}
		return t.print(ctx, items...)
	}
	for _, item := range items {
		if err := t.expand(ctx, item); err != nil {
			return err
		}
	}
	return t.a.printJSON(append([]wire.Item{}, items...))
}

// follow prints items and then all that comes. People also see a reply while it is being written.
func (t *transcript) follow(ctx context.Context, items []wire.Item, from wire.Follow) error {
	if err := t.print(ctx, items...); err != nil {
		return err
	}
	approvals := t.a.onApproval(ctx, from.Conversation, func(item wire.InboxItem) {
		t.endLine()
		t.a.out.printf("%s", inboxCard(t.a.out, item))
	})
	err := t.a.follow(ctx, from, func(event wire.Event) error {
		switch {
		case event.Topic == wire.TopicItem:
			return t.print(ctx, *event.Item)
		case event.Topic == wire.TopicThread && event.Gone && event.ID == t.thread:
			return errDeleted
		case t.a.json || event.Gone:
		case event.Topic == wire.TopicLive && event.Item.Kind == wire.KindReply && event.Item.Parent == "":
			t.streamUpTo(*event.Item)
		case event.Topic == wire.TopicLive && event.Item.Tool != nil && event.Item.Tool.Kind == wire.ToolAgent:
			t.agents[event.Item.ID] = *event.Item
		case event.Topic == wire.TopicDelta:
			t.streamMore(event.ID, event.Text)
		default:
			return approvals(event)
		}
		return t.a.out.failure
	})
	t.endLine()
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// print prints stored items: for people, or as JSON Lines.
func (t *transcript) print(ctx context.Context, items ...wire.Item) error {
	for _, item := range items {
		if item.Tool != nil && item.Tool.Kind == wire.ToolAgent {
			t.agents[item.ID] = item
		}
	}
	for _, item := range items {
		if err := t.expand(ctx, item); err != nil {
			return err
		}
		if !t.a.json {
			t.render(item)
		} else if err := t.a.printJSON(item); err != nil {
			return err
		}
	}
	return t.a.out.failure
}

// expand, under --full, replaces the preview of a tool's output with the whole.
func (t *transcript) expand(ctx context.Context, item wire.Item) error {
	if !t.full || item.Tool == nil || item.Tool.Bytes == 0 {
		return nil
	}
	var whole strings.Builder
	for query := (wire.OutputQuery{Seq: item.Seq}); ; {
		piece, err := persist(ctx, t.a, wire.ReadOutput, query)
		if err != nil {
			return err
		}
		whole.WriteString(piece.Text)
		if query.Offset = piece.Next; piece.Next == 0 {
			item.Tool.Output, item.Tool.Bytes = whole.String(), 0
			return nil
		}
	}
}
