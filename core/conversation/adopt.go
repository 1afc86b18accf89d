package conversation

import (
	"cmp"
	"context"
	"time"

	"osmia/core/git"
	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

// Adoptee is a thread that takes its history from a session that began outside Osmia.
type Adoptee struct {
	Thread store.AddThreadParams
	Tab    store.AddConversationParams
}

// PrepareAdoptee chooses the workspace and settings of such a thread. As when the owner names a
// folder for a new thread, dir becomes a project. Without one, the thread gets a private folder.
func (e *Engine) PrepareAdoptee(ctx context.Context, id, kind, title, dir string) (Adoptee, error) {
	tab, err := e.newTab(ctx, Caller{}, wire.Setup{Harness: kind})
	if err != nil {
		return Adoptee{}, err
	}
	space, err := e.Workspaces.Prepare(ctx, id, wire.NewThread{Dir: dir}, true)
	if err != nil {
		return Adoptee{}, err
	}
	title = harness.Headline(title, maxTitle)
	thread := store.AddThreadParams{
		ID: id, Key: id, Title: title, Named: title != "", Project: store.Optional(space.Project), Folders: space.Folders, Private: space.Private,
	}
	if !space.Private {
		thread.Branch = git.Branch(ctx, space.Folders[0])
	}
	tab.Thread, tab.Title = id, title
	return Adoptee{Thread: thread, Tab: tab}, nil
}

// AddAdoptee inserts the thread, archived until Adopt.
func (e *Engine) AddAdoptee(ctx context.Context, tx *store.Tx, a Adoptee, created time.Time) error {
	a.Thread.Created, a.Thread.Active = created.UnixMilli(), created.UnixMilli()
	return cmp.Or(e.addThread(ctx, tx, a.Thread, store.Worktree{}), tx.AddConversation(ctx, a.Tab), tx.SetArchived(ctx, true, a.Thread.ID))
}

// Inheritance is where an outside session stood at its end.
type Inheritance struct {
	Session, Anchor string
	Progress        wire.Progress
	Active          time.Time
}

// Adopt opens the thread once its log is whole. Its first prompt goes to a copy of the
// session, or to a fresh one with a brief if there is no point to copy up to.
func (e *Engine) Adopt(ctx context.Context, tx *store.Tx, a Adoptee, from Inheritance) error {
	id, progress := a.Tab.ID, store.Encode(from.Progress)
	err := cmp.Or(
		tx.SetProgress(ctx, store.SetProgressParams{ID: id, Progress: progress}),
		tx.TouchThread(ctx, from.Active.UnixMilli(), a.Thread.ID), tx.SetArchived(ctx, false, a.Thread.ID),
	)
	if err != nil {
		return err
	}
	if from.Anchor != "" {
		return tx.SetSession(ctx, store.SetSessionParams{ID: id, Session: from.Session, Anchor: from.Anchor, Forking: true})
	}
	brief, err := e.buildBrief(ctx, tx.Queries, store.Conversation{ID: id, Progress: progress})
	return cmp.Or(err, tx.SetBrief(ctx, brief, id))
}
