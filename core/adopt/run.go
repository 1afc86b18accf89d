package adopt

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"osmia/core/harness"
	"osmia/core/store"
	"osmia/core/wire"
)

const (
	// maxAttempts keeps a session that brings the daemon down from doing so for ever.
	maxAttempts = 5
	retryPause  = 5 * time.Second
	// garbagePercent replaces Go's 100 during an import, whose long lines would otherwise double the heap.
	garbagePercent = 30
)

// Run carries out the orders, those from before a restart too, until the context ends.
func (im *Importer) Run(ctx context.Context) {
	for {
		var retry <-chan time.Time
		if err := im.drain(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("importing sessions", "error", err)
			retry = time.After(retryPause)
		}
		select {
		case <-im.ordered:
		case <-retry:
		case <-ctx.Done():
			return
		}
	}
}

func (im *Importer) drain(ctx context.Context) error {
	abandoned, err := im.engine.Store.AbandonedImports(ctx)
	for _, thread := range abandoned {
		err = errors.Join(err, unlessRefused(im.discard(ctx, thread)))
	}
	for worked := false; err == nil; worked = true {
		var order store.Import
		if order, err = im.engine.Store.NextImport(ctx); err == nil {
			err = im.carryOut(ctx, order)
		} else if store.Missing(err) {
			if worked {
				// An idle daemon would hold on to the buffers for minutes.
				debug.FreeOSMemory()
			}
			return nil
		}
	}
	return err
}

// carryOut imports one session, or records why it cannot be. It fails only if the order is still to be done.
func (im *Importer) carryOut(ctx context.Context, order store.Import) error {
	defer im.report("", 0)
	defer debug.SetGCPercent(debug.SetGCPercent(garbagePercent))
	failure := im.discard(ctx, order.Thread)
	if err := unlessRefused(failure); err != nil {
		return err
	}
	if failure == nil {
		failure = im.attempt(ctx, order)
	}
	if failure == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if err := unlessRefused(im.discard(ctx, order.Thread)); err != nil || errors.Is(failure, errCancelled) {
		return err
	}
	return im.engine.Store.Write(ctx, func(tx *store.Tx) error {
		return tx.EndImport(ctx, store.EndImportParams{Thread: order.Thread, State: string(wire.ImportFailed), Reason: failure.Error()})
	})
}

func (im *Importer) attempt(ctx context.Context, order store.Import) error {
	if order.Attempts >= maxAttempts {
		return fmt.Errorf("the daemon ended %d times while it read this session", order.Attempts)
	}
	kind, err := im.engine.Harnesses().Usable(order.Harness)
	if err != nil {
		return err
	}
	if err := im.engine.Store.Write(ctx, func(tx *store.Tx) error { return tx.AttemptImport(ctx, order.Thread) }); err != nil {
		return err
	}
	saved := store.Decode[harness.Saved](order.Saved)
	title := harness.Headline(saved.Title, titleLength)
	w := &writer{engine: im.engine, thread: order.Thread, kind: kind, saved: saved, scribe: scribe{prefix: order.Thread, now: saved.Updated}}
	err = kind.Archive.Replay(ctx, saved, func(at time.Time, done float64, events []harness.Event) error {
		im.report(title, done)
		w.hear(at, events)
		return w.flushIfFull(ctx)
	})
	if err != nil {
		return err
	}
	return w.finish(ctx)
}

// unlessRefused overlooks a partial thread whose folder holds work. It stays in the archive, and must not hold up the queue.
func unlessRefused(err error) error {
	if wire.Is(err, wire.Conflict) {
		return nil
	}
	return err
}

// discard removes a thread that was never made whole, if there is one. Its log goes a batch at a time, as it came.
func (im *Importer) discard(ctx context.Context, thread string) error {
	tabs, err := im.engine.Store.ConversationsOf(ctx, thread)
	if err != nil || len(tabs) == 0 {
		return err
	}
	for removed := int64(1); removed > 0; {
		err := im.engine.Store.Write(ctx, func(tx *store.Tx) (err error) {
			removed, err = tx.DeleteSomeItems(ctx, tabs[0].ID, batchItems)
			return err
		})
		if err != nil {
			return err
		}
	}
	return im.engine.Delete(ctx, wire.ThreadDeletion{ThreadRef: wire.ThreadRef{Thread: thread}})
}
