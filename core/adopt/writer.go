package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"osmia/core/conversation"
	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

// A batch holds up other writes for a few milliseconds.
const (
	batchItems = 250
	batchBytes = 1 << 20
	// outputWriters lets the syncs of long outputs' files overlap.
	outputWriters = 8
)

var errCancelled = errors.New("the import was cancelled")

// writer stores a session's items as a thread, which it makes along with the first batch.
type writer struct {
	scribe
	engine *conversation.Engine
	thread string
	kind   harness.Harness
	saved  harness.Saved

	adoptee conversation.Adoptee
}

func (w *writer) flushIfFull(ctx context.Context) error {
	if len(w.items) < batchItems && w.bytes < batchBytes {
		return nil
	}
	return w.flush(ctx, func(*store.Tx) error { return nil })
}

// begin makes the thread. A folder that is gone, or closed to agents, gives way to a private one.
func (w *writer) begin(ctx context.Context) (err error) {
	w.adoptee, err = w.engine.PrepareAdoptee(ctx, w.thread, w.kind.Name, w.saved.Title, w.saved.Dir)
	if wire.Is(err, wire.Invalid) {
		w.adoptee, err = w.engine.PrepareAdoptee(ctx, w.thread, w.kind.Name, w.saved.Title, "")
	}
	if err != nil {
		return err
	}
	return w.engine.Store.Write(ctx, func(tx *store.Tx) error { return w.engine.AddAdoptee(ctx, tx, w.adoptee, w.items[0].Time) })
}

// flush commits the waiting items, and with them whatever also does.
func (w *writer) flush(ctx context.Context, also func(*store.Tx) error) error {
	if w.adoptee.Tab.ID == "" {
		if err := w.begin(ctx); err != nil {
			return err
		}
	}
	tab, items := w.adoptee.Tab.ID, w.items
	w.items, w.bytes = nil, 0
	var files errgroup.Group
	files.SetLimit(outputWriters)
	for _, item := range items {
		if item.Tool != nil {
			files.Go(func() error { return w.engine.SetAside(tab, item.ID, item.Tool) })
		}
	}
	if err := files.Wait(); err != nil {
		return w.engine.Store.Explain(err)
	}
	return w.engine.Store.Write(ctx, func(tx *store.Tx) error {
		if pending, err := tx.ImportIsPending(ctx, w.thread); err != nil || !pending {
			return cmp.Or(err, errCancelled)
		}
		if _, err := tx.GetConversation(ctx, tab); store.Missing(err) {
			return errors.New("its thread was deleted before it was whole")
		}
		for _, item := range items {
			if err := conversation.Append(ctx, tx, tab, item); err != nil {
				return err
			}
		}
		return also(tx)
	})
}

// finish closes the log with a line on where it came from, and opens the thread.
func (w *writer) finish(ctx context.Context) error {
	w.close()
	if w.count == 0 {
		return errors.New("the session holds no messages")
	}
	if w.adoptee.Tab.ID == "" {
		if err := w.begin(ctx); err != nil {
			return err
		}
	}
	note := fmt.Sprintf("Imported from %s. New prompts go to a copy of the session.", w.kind.Label)
	if w.anchor == "" {
		note = fmt.Sprintf("Imported from %s, which cannot copy this session. The next prompt starts a fresh one with a brief of the above.", w.kind.Label)
	}
	if w.adoptee.Thread.Private {
		note += fmt.Sprintf(" Its folder, %s, is gone or cannot be used, so this thread has a private one.", cmp.Or(w.saved.Dir, "which is not recorded"))
	}
	w.note(note)
	return w.flush(ctx, func(tx *store.Tx) error {
		if err := tx.EndImport(ctx, store.EndImportParams{Thread: w.thread, State: string(wire.ImportDone)}); err != nil {
			return err
		}
		return w.engine.Adopt(ctx, tx, w.adoptee, conversation.Inheritance{Session: w.saved.ID, Anchor: w.anchor, Progress: w.progress, Active: w.now})
	})
}
