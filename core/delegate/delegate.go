// Package delegate owns what an agent needs in order to hand work to others: who it
// is, a wait that cannot deadlock, and a word to the owner. It calls the engine.
package delegate

import (
	"context"
	"sync"

	"osmia/core/conversation"
	"osmia/core/wire"
)

// Delegates serves the agents of one engine.
type Delegates struct {
	Engine *conversation.Engine

	mu sync.Mutex
	// waits holds those under way. A restart ends them all, and their retries fill it again.
	waits map[*wait]struct{}
}

// Describe says which conversation is calling.
func (d *Delegates) Describe(ctx context.Context, caller conversation.Caller, _ wire.None) (wire.CallerInfo, error) {
	if caller.Agent == "" {
		return wire.CallerInfo{}, nil
	}
	row, err := d.Engine.Store.GetConversation(ctx, caller.Agent)
	return wire.CallerInfo{Thread: row.Thread.ID, Conversation: caller.Agent, Project: row.Thread.Project.String, Harness: row.Conversation.Harness}, err
}
