package conversation

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

// move is a handoff to a fresh session.
type move struct {
	to    harness.Harness
	model string
	// brief is the owner's own text, if they wrote one.
	brief *string
	// why begins the line in the log.
	why string
}

// Brief returns the brief that waits for the next prompt, or else builds one.
func (e *Engine) Brief(ctx context.Context, target wire.Target) (wire.Brief, error) {
	row, err := Find(ctx, e.Store.Queries, target)
	if err != nil {
		return wire.Brief{}, err
	}
	text, err := e.briefFor(ctx, e.Store.Queries, row.Conversation)
	return wire.Brief{Text: text}, err
}

func (e *Engine) briefFor(ctx context.Context, q *store.Queries, c store.Conversation) (string, error) {
	if c.Brief != "" {
		return c.Brief, nil
	}
	return e.buildBrief(ctx, q, c)
}

// HandOff moves a conversation to a fresh session, or edits the brief of one that has just moved.
func (e *Engine) HandOff(ctx context.Context, in wire.Handoff) (wire.Conversation, error) {
	if in.Brief != nil && len(*in.Brief) > wire.MaxPromptBytes {
		return wire.Conversation{}, checkText(*in.Brief)
	}
	catalog := e.Harnesses()
	return e.changeTab(ctx, in.Target, func(tx *store.Tx, row store.GetConversationRow) error {
		c := row.Conversation
		to, err := catalog.Usable(cmp.Or(in.Harness, c.Harness))
		if err != nil {
			return err
		}
		if err := cmp.Or(checkOptions(to, harness.Options{Model: in.Model}), checkBetweenTurns(c)); err != nil {
			return err
		}
		return e.handOff(ctx, tx, c.ID, move{to: to, model: in.Model, brief: in.Brief})
	})
}

func checkBetweenTurns(c store.Conversation) error {
	if c.Turn != "" {
		return wire.Errorf(wire.Conflict, "a turn is running there; stop it or let it end first")
	}
	return nil
}

func (e *Engine) handOff(ctx context.Context, tx *store.Tx, id string, m move) error {
	row, err := tx.GetConversation(ctx, id)
	if err != nil {
		return err
	}
	c := row.Conversation
	brief, err := e.briefFor(ctx, tx.Queries, c)
	if err != nil {
		return err
	}
	options, said := optionsOf(c), "Moved to a fresh session."
	if m.to.Name != c.Harness {
		options, said = harness.Options{Plan: c.Planning && m.to.Can.Plan}, "Moved to "+m.to.Label+"."
	}
	options.Model = cmp.Or(m.model, options.Model)
	if err := setOptions(ctx, tx, id, options); err != nil {
		return err
	}
	if err := tx.StartAfresh(ctx, store.StartAfreshParams{ID: id, Harness: m.to.Name, Brief: *cmp.Or(m.brief, &brief)}); err != nil {
		return err
	}
	// Nothing has moved if there was no history, or if only a waiting brief was edited.
	if brief == "" || c.Brief != "" && m.to.Name == c.Harness {
		return nil
	}
	return Append(ctx, tx, id, wire.Item{ID: store.NewID(), Kind: wire.KindHandoff, Text: m.why + said, Time: time.Now()})
}

// handOffIfFull moves on from a context that is nearly full, unless that would end something still running.
func (r *runner) handOffIfFull() {
	p, progress := r.process, store.Decode[wire.Progress](r.row.Conversation.Progress)
	if progress.Context == nil || progress.Context.Size == 0 || progress.Goal != "" || p.Screen || p.Background > 0 || len(p.Survivors)+len(p.Steers) > 0 {
		return
	}
	current, _ := r.Settings()
	if full := progress.Context.Used * 100 / progress.Context.Size; current.HandoffAt > 0 && full >= int64(current.HandoffAt) {
		m := move{to: r.kind, why: fmt.Sprintf("The context was %d%% full. ", full)}
		r.also(func(ctx context.Context, tx *store.Tx) error { return r.handOff(ctx, tx, r.id, m) })
	}
}

// loseSession starts afresh when the harness cannot resume.
func (r *runner) loseSession() {
	generation := r.process.Generation
	m := move{to: r.kind, why: r.kind.Label + " no longer has this conversation's session. "}
	if r.row.Conversation.Forking {
		m.why = r.kind.Label + " could not copy its session at this point. "
	}
	r.also(func(ctx context.Context, tx *store.Tx) error {
		row, err := tx.GetConversation(ctx, r.id)
		if err != nil || row.Conversation.Generation != generation {
			return err
		}
		return cmp.Or(r.handOff(ctx, tx, r.id, m), tx.SetView(ctx, row.Conversation.Showing, r.id))
	})
	r.end(wire.TurnInterrupted, r.kind.Label+" could not resume its session.")
}
