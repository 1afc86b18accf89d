package cli

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"osmia/core/client"
	"osmia/core/wire"
)

// watch shows what the target is doing until stop is called, and says what it waits for.
// It is only commentary, so its own failures are left for the waiting call to report.
func (a *app) watch(ctx context.Context, target wire.Target) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	progress := a.startProgress("Working")
	var watching sync.WaitGroup
	watching.Go(func() {
		select {
		case <-time.After(quick):
			_ = a.narrate(ctx, target, progress)
		case <-ctx.Done():
		}
	})
	return func() {
		cancel()
		watching.Wait()
		progress.stop()
	}
}

func (a *app) narrate(ctx context.Context, target wire.Target, progress *progress) error {
	page, err := client.Persist(ctx, a.client, wire.ReadLog, wire.LogQuery{Target: target, Limit: 1})
	if err != nil {
		return err
	}
	from := wire.Follow{Cursor: -1}
	if a.err.terminal {
		from = after(page)
	}
	approvals := a.onApproval(ctx, page.Conversation, func(item wire.InboxItem) {
		wanted := "approval"
		if item.Kind == wire.InboxQuestion {
			wanted = "answer"
		}
		progress.set("Waiting for your " + wanted)
		progress.print("The agent waits for your " + wanted + ":\n" + inboxCard(a.err, item))
	})
	waits := a.onWait(ctx, target.Thread, page.Conversation, func(obstacle string) {
		progress.set("Waiting")
		progress.print("The thread waits for " + obstacle + ".\n")
	})
	return a.follow(ctx, from, func(event wire.Event) error {
		if event.Topic == wire.TopicLive && !event.Gone {
			progress.set(activity(*event.Item))
		} else if event.Topic == wire.TopicItem {
			progress.set("Working")
		}
		return errors.Join(approvals(event), waits(event))
	})
}

// onWait returns an event handler that announces what holds a conversation's queue, each time that changes.
func (a *app) onWait(ctx context.Context, thread, conversation string, announce func(string)) func(wire.Event) error {
	last := ""
	return func(event wire.Event) (err error) {
		now := cmp.Or(event.Thread, &wire.Thread{})
		if event.Topic == wire.TopicReady {
			*now, err = client.Call(ctx, a.client, wire.GetThread, wire.ThreadRef{Thread: thread})
		}
		tab, missing := tabOf(*now, conversation)
		obstacle := describeWait(tab.Wait)
		if tree := now.Worktree; tree != nil && tree.State == wire.WorktreeFailed && obstacle != "" {
			obstacle = "its worktree's setup, which failed. " + tree.Problem + " `osmia thread show` has its output, `osmia worktree setup` tries again, and `osmia worktree skip` goes on without it"
		}
		if missing == nil && obstacle != last {
			if last = obstacle; last != "" {
				announce(last)
			}
		}
		return err
	}
}

// onApproval returns an event handler that announces each of a conversation's approvals, questions and plans once,
// those that were already waiting included.
func (a *app) onApproval(ctx context.Context, conversation string, announce func(wire.InboxItem)) func(wire.Event) error {
	announced := map[string]bool{}
	return func(event wire.Event) (err error) {
		var items []wire.InboxItem
		if event.Topic == wire.TopicReady {
			items, err = client.Call(ctx, a.client, wire.ListInbox, wire.None{})
		} else if event.Topic == wire.TopicInbox && !event.Gone {
			items = append(items, *event.Inbox)
		}
		for _, item := range items {
			if item.Conversation == conversation && item.Kind != wire.InboxFailure && item.Kind != wire.InboxNotice && item.Kind != wire.InboxReview && !announced[item.ID] {
				announced[item.ID] = true
				announce(item)
			}
		}
		return err
	}
}

func activity(item wire.Item) string {
	switch item.Kind {
	case wire.KindThinking:
		return "Thinking"
	case wire.KindReply:
		return "Writing"
	default:
		return item.Text
	}
}
