package conversation

import (
	"context"

	"osmia/core/budget"
	"osmia/core/store"
	"osmia/core/wire"
)

// Caller is who asks for something: the owner, or the agent of one conversation.
type Caller struct {
	// Agent is the calling conversation's id. It is empty for the owner.
	Agent string
}

// IsOwner reports whether the caller is the owner.
func (c Caller) IsOwner() bool { return c.Agent == "" }

// Ceiling is the most that work which the caller causes in a conversation may do unasked.
func (c Caller) Ceiling(ctx context.Context, q *store.Queries, target string) (wire.Mode, error) {
	if c.IsOwner() {
		return wire.ModeFull, nil
	}
	row, err := q.GetConversation(ctx, c.Agent)
	if err != nil {
		return wire.ModeAsk, err
	}
	// At home, the conversation's own mode applies when the work runs.
	if target == c.Agent {
		return row.Conversation.Ceiling, nil
	}
	return modeOf(row.Conversation), nil
}

// Lineage is that of work which the caller causes in a conversation. It refuses a chain that has grown too long.
func (c Caller) Lineage(ctx context.Context, q *store.Queries, target string) (wire.Lineage, error) {
	if c.IsOwner() {
		return wire.Lineage{}, nil
	}
	row, err := q.GetConversation(ctx, c.Agent)
	if err != nil {
		return wire.Lineage{}, err
	}
	return budget.Descend(store.Decode[wire.Lineage](row.Conversation.Lineage), row.Thread.ID, target == c.Agent)
}

// CheckText refuses what cannot be a prompt from this caller. Osmia's own commands are the owner's.
func (c Caller) CheckText(text string) error {
	if name, _ := splitCommand(text); !c.IsOwner() && isOwnCommand(name) {
		return wire.Errorf(wire.Forbidden, "an agent may not use /%s; ask the owner to", name)
	}
	return checkText(text)
}

// modeOf is the mode that a conversation's agent works under just now.
func modeOf(c store.Conversation) wire.Mode { return c.Permissions.Under(c.Ceiling) }
