package terminal

import (
	"context"

	"osmia/core/store"
	"osmia/core/wire"
)

// Agent is a harness's own TUI.
type Agent struct {
	// ID is chosen by the caller, so that opening it again after a crash changes nothing.
	ID           string
	Conversation string
	Title        string
	Thread       wire.Thread
	Terminal     wire.NewTerminal
	// Env is added to a terminal's usual variables.
	Env []string
}

// Dir is the folder of the holder that a terminal has, or will have.
func (t *Terminals) Dir(id string) string { return t.dir(id) }

// OpenAgent runs a TUI, unless it has been opened already.
func (t *Terminals) OpenAgent(ctx context.Context, agent Agent) error {
	if _, err := t.config.Store.GetTerminal(ctx, agent.ID); !store.Missing(err) {
		return err
	}
	// A crash may have left it started but unrecorded.
	if err := t.end(agent.ID); err != nil {
		return err
	}
	spec, err := t.spec(ctx, agent.Thread.Dir, agent.Terminal)
	if err != nil {
		return err
	}
	spec.Env = append(spec.Env, agent.Env...)
	_, err = t.launch(ctx, store.Terminal{ID: agent.ID, Thread: agent.Thread.ID, Conversation: agent.Conversation, Title: agent.Title}, spec, false)
	return err
}

// CloseAgent ends a TUI, if it is there.
func (t *Terminals) CloseAgent(ctx context.Context, id string) error { return t.remove(ctx, id) }
