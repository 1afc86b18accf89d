package conversation

import (
	"context"

	"osmia/core/store"
	"osmia/core/wire"
)

// The harness's word on its session goes into the conversation's row. Each write names
// the generation, so a process that a handoff has replaced changes nothing.

func (r *runner) setSession(session string) {
	if c := &r.row.Conversation; session != "" && session != c.Session {
		c.Session, c.Anchor, c.Forking = session, "", false
		r.saveSession()
	}
}

func (r *runner) setAnchor(anchor string) {
	if c := &r.row.Conversation; anchor != c.Anchor && !c.Forking {
		c.Anchor = anchor
		r.saveSession()
	}
}

func (r *runner) saveSession() {
	c := r.row.Conversation
	saved := store.SetSessionParams{ID: r.id, Generation: r.process.Generation, Session: c.Session, Anchor: c.Anchor, Forking: c.Forking}
	r.also(func(ctx context.Context, tx *store.Tx) error { return tx.SetSession(ctx, saved) })
}

func (r *runner) progress(change func(*wire.Progress)) {
	c := &r.row.Conversation
	progress := store.Decode[wire.Progress](c.Progress)
	change(&progress)
	saved := store.SetProgressParams{ID: r.id, Generation: r.process.Generation, Progress: store.Encode(progress)}
	if string(saved.Progress) != string(c.Progress) {
		c.Progress = saved.Progress
		r.also(func(ctx context.Context, tx *store.Tx) error { return tx.SetProgress(ctx, saved) })
	}
}

func (r *runner) setPlanning(on bool) {
	r.row.Conversation.Planning = on
	r.also(func(ctx context.Context, tx *store.Tx) error { return tx.SetPlanning(ctx, on, r.id) })
}

func (r *runner) saveOffer(offer wire.Offer) {
	saved := store.SaveOfferParams{Harness: r.kind.Name, Dir: r.row.Thread.Folders[0], Offer: store.Encode(offer)}
	r.also(func(ctx context.Context, tx *store.Tx) error { return tx.SaveOffer(ctx, saved) })
}

// markPrompt notes where the harness's history stands before a prompt, to fork there.
func markPrompt(ctx context.Context, tx *store.Tx, c store.Conversation, prompt string) error {
	return tx.MarkPrompt(ctx, store.MarkPromptParams{ID: prompt, Harness: c.Harness, Session: c.Session, Anchor: c.Anchor})
}
