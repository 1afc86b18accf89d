package terminal

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"os"

	"golang.org/x/sync/errgroup"

	"osmia/core/holder"
	"osmia/core/store"
)

// Close ends a terminal with all that was started in it.
func (t *Terminals) Close(ctx context.Context, id string) error {
	terminal, err := t.Get(ctx, id)
	if err != nil {
		return err
	}
	return t.remove(ctx, terminal.ID)
}

// CloseThread closes a thread's terminals.
func (t *Terminals) CloseThread(ctx context.Context, threadID string) error {
	terminals, err := t.List(ctx, threadID)
	var closing errgroup.Group
	for _, terminal := range terminals {
		closing.Go(func() error { return t.remove(ctx, terminal.ID) })
	}
	return errors.Join(err, closing.Wait())
}

// CloseAll closes every terminal.
func (t *Terminals) CloseAll(ctx context.Context) error { return t.CloseThread(ctx, "") }

// watch records the program's exit. A terminal whose holder is gone, as after a reboot, has nothing left to show.
func (t *Terminals) watch(row store.Terminal) {
	err := holder.Watch(t.ctx, t.dir(row.ID), func(exit holder.Exit) {
		if !row.Exit.Valid {
			report(row.ID, t.config.Store.Write(t.ctx, func(tx *store.Tx) error {
				return tx.SetTerminalExit(t.ctx, sql.NullInt64{Int64: int64(exit.Code), Valid: true}, row.ID)
			}))
		}
	})
	if errors.Is(err, holder.ErrGone) {
		err = t.remove(t.ctx, row.ID)
	}
	report(row.ID, err)
}

// remove goes on when its caller leaves, who may have been running in that very terminal.
func (t *Terminals) remove(ctx context.Context, id string) error {
	ctx = context.WithoutCancel(ctx)
	return errors.Join(t.end(id), t.config.Store.Write(ctx, func(tx *store.Tx) error { return tx.DeleteTerminal(ctx, id) }))
}

// end runs once at a time for a terminal, since ending its holder sends its watcher here too.
func (t *Terminals) end(id string) error {
	_, err, _ := t.ending.Do(id, func() (any, error) {
		if _, err := os.Stat(t.dir(id)); errors.Is(err, os.ErrNotExist) {
			return nil, nil
		}
		if err := holder.HangUp(t.dir(id)); err != nil {
			return nil, err
		}
		return nil, os.RemoveAll(t.dir(id))
	})
	return err
}

func report(id string, err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		slog.Warn("looking after a terminal", "terminal", id, "error", err)
	}
}
