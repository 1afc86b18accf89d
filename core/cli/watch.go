package cli

import (
	"context"
	"sync"
	"time"

	"osmia/core/client"
	"osmia/core/wire"
)

// watcher narrates a conversation while a command waits on it.
type watcher struct {
	a            *app
	progress     *progress
	conversation string
	announced    map[string]bool
}

// watch shows what the target is doing until stop is called, and says when it waits for an approval.
// It is only commentary, so its own failures are left for the waiting call to report.
func (a *app) watch(ctx context.Context, target wire.Target) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	w := &watcher{a: a, progress: a.startProgress("Working"), announced: map[string]bool{}}
	var watching sync.WaitGroup
	watching.Go(func() {
		select {
		case <-time.After(quick):
			_ = w.follow(ctx, target)
		case <-ctx.Done():
		}
	})
	return func() {
		cancel()
		watching.Wait()
		w.progress.stop()
	}
}

func (w *watcher) follow(ctx context.Context, target wire.Target) error {
	page, err := client.Persist(ctx, w.a.client, wire.ReadLog, wire.LogQuery{Target: target, Limit: 1})
	if err != nil {
		return err
	}
	w.conversation = page.Conversation
	from := wire.Follow{Cursor: -1}
	if w.a.err.terminal {
		from = after(page)
	}
	return w.a.follow(ctx, from, func(event wire.Event) error {
		switch {
		case event.Topic == wire.TopicReady:
			waiting, err := client.Call(ctx, w.a.client, wire.ListInbox, wire.None{})
			for _, item := range waiting {
				w.announce(item)
			}
			return err
		case event.Topic == wire.TopicInbox && !event.Gone:
			w.announce(*event.Inbox)
		case event.Topic == wire.TopicLive && !event.Gone:
			w.progress.set(activity(*event.Item))
		case event.Topic == wire.TopicItem:
			w.progress.set("Working")
		}
		return nil
	})
}

func (w *watcher) announce(item wire.InboxItem) {
	if item.Conversation != w.conversation || item.Kind != wire.InboxApproval || w.announced[item.ID] {
		return
	}
	w.announced[item.ID] = true
	w.progress.set("Waiting for your approval")
	w.progress.print("The agent waits for your approval:\n" + inboxCard(w.a.err, item))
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
