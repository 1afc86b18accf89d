package conversation

import (
	"cmp"
	"context"
	"time"

	"osmia/core/store"
	"osmia/core/wire"
)

// Cut is a rewind of a conversation's log and session.
type Cut struct {
	ID string
	// Seq is where the part of the log that goes begins.
	Seq int64
	// Prompt is the prompt to go back to just before. Without one, Undo is the rewind to take back.
	Prompt string
	Undo   store.Rewind
	// Files says that the same write orders files to be restored.
	Files bool
	// Said is the line for the log.
	Said string
}

// Rewind takes a conversation back as part of a larger write. Its runner then ends the process
// and restores the files that the write has ordered. What goes is kept for an undo.
func (e *Engine) Rewind(ctx context.Context, tx *store.Tx, c store.Conversation, cut Cut) error {
	session, err := e.sessionAt(ctx, tx.Queries, c, cut)
	if err != nil {
		return err
	}
	undoes := cut.Undo.ID != "" && !cut.Undo.Undoes
	err = cmp.Or(
		tx.AddRewind(ctx, store.AddRewindParams{ID: cut.ID, Conversation: c.ID, Cut: cut.Seq, Undoes: undoes, Files: cut.Files}),
		tx.ShelveItems(ctx, store.ShelveItemsParams{Rewind: cut.ID, Conversation: c.ID, Cut: cut.Seq}), tx.CutItems(ctx, c.ID, cut.Seq),
		tx.UnshelveItems(ctx, cut.Undo.ID), tx.ClearShelf(ctx, cut.Undo.ID), tx.PauseRewoundCallbacks(ctx, cut.ID),
	)
	if err == nil && session.Session == "" && session.Brief == "" {
		session.Brief, err = e.buildBrief(ctx, tx.Queries, store.Conversation{ID: c.ID, Progress: session.Progress})
	}
	if err != nil {
		return err
	}
	tx.After(func() { e.nudge(c.ID, false) })
	generation := c.Generation + 1
	return cmp.Or(
		tx.StartAfresh(ctx, store.StartAfreshParams{ID: c.ID, Harness: c.Harness, Brief: session.Brief}),
		tx.SetSession(ctx, store.SetSessionParams{ID: c.ID, Generation: generation, Session: session.Session, Anchor: session.Anchor, Forking: session.Forking}),
		tx.SetProgress(ctx, store.SetProgressParams{ID: c.ID, Generation: generation, Progress: append([]byte{}, session.Progress...)}),
		tx.DismissStanding(ctx, c.ID),
		Append(ctx, tx, c.ID, wire.Item{ID: cut.ID, Kind: wire.KindRewind, Text: cut.Said, Time: time.Now(), Detail: wire.Detail{Undoes: undoes}}),
	)
}

// sessionAt is the harness's own history as of a cut. It is empty where a brief must stand in.
func (e *Engine) sessionAt(ctx context.Context, q *store.Queries, c store.Conversation, cut Cut) (store.Rewind, error) {
	if cut.Undo.Harness == c.Harness {
		return cut.Undo, nil
	}
	if kind, _ := e.Harnesses().Find(c.Harness); cut.Prompt == "" || !kind.Can.Fork {
		return store.Rewind{}, nil
	}
	point, err := findForkPoint(ctx, q, c, cut.Prompt)
	if point.anchor == "" {
		return store.Rewind{}, err
	}
	return store.Rewind{Session: point.session, Anchor: point.anchor, Forking: true}, err
}
