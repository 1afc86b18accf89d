package conversation

import (
	"sync/atomic"

	"osmia/core/store"
	"osmia/core/wire"
)

// Live shows the items of a conversation that are still streaming. Viewers read it
// at their own pace, so a slow one costs the turn nothing.
type Live struct {
	Changed store.Signal
	items   atomic.Pointer[[]wire.Item]
}

// Items is the streaming items as they stand. An item leaves only once it is stored.
func (l *Live) Items() []wire.Item {
	if items := l.items.Load(); items != nil {
		return *items
	}
	return nil
}

func (l *Live) show(items []wire.Item) {
	if len(items) == 0 && len(l.Items()) == 0 {
		return
	}
	l.items.Store(&items)
	l.Changed.Fire()
}

// Live returns a conversation's streaming items.
func (e *Engine) Live(conversation string) *Live {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.live[conversation] == nil {
		e.live[conversation] = &Live{}
	}
	return e.live[conversation]
}

func (e *Engine) forgetLive(conversation string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.live, conversation)
}
