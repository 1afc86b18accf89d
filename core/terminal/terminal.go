// Package terminal owns the threads' terminals: it opens them under holders, finds them
// again after a restart, and keeps their rows true. It may call git, holder, store and platform.
package terminal

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/singleflight"

	"osmia/core/holder"
	"osmia/core/platform"
	"osmia/core/store"
	"osmia/core/wire"
)

// Config is what Terminals needs.
type Config struct {
	Store *store.Store
	Home  platform.Home
	// Executable is the osmia binary, which holders run.
	Executable string
	// Environ gives the login shell's environment.
	Environ func(context.Context) ([]string, error)
}

// Terminals is all the terminals of one data folder.
type Terminals struct {
	config Config
	// ctx bounds the watchers, which outlive the calls that start them.
	ctx      context.Context
	watchers sync.WaitGroup
	ending   singleflight.Group
}

// New finds the terminals that an earlier daemon left. Its goroutines end with ctx; the terminals do not.
func New(ctx context.Context, config Config) (*Terminals, error) {
	t := &Terminals{config: config, ctx: ctx}
	rows, err := config.Store.ListTerminals(ctx)
	if err != nil {
		return nil, err
	}
	folders, err := os.ReadDir(t.dir(""))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	for _, row := range rows {
		t.watchers.Go(func() { t.watch(row) })
	}
	for _, folder := range folders {
		// A crash came between starting this holder and recording it.
		if !slices.ContainsFunc(rows, func(row store.Terminal) bool { return row.ID == folder.Name() }) {
			t.watchers.Go(func() { report(folder.Name(), t.remove(ctx, folder.Name())) })
		}
	}
	return t, nil
}

// Wait returns once the goroutines have ended, which they do with New's context.
func (t *Terminals) Wait() { t.watchers.Wait() }

// List returns a thread's terminals, or all for "", oldest first.
func (t *Terminals) List(ctx context.Context, threadID string) ([]wire.Terminal, error) {
	rows, err := t.config.Store.ListTerminals(ctx)
	terminals := []wire.Terminal{}
	for _, row := range rows {
		if threadID == "" || row.Thread == threadID {
			terminals = append(terminals, describe(row))
		}
	}
	return terminals, err
}

// Get finds a terminal by its id, or a unique prefix of that.
func (t *Terminals) Get(ctx context.Context, id string) (wire.Terminal, error) {
	id, err := t.config.Store.Resolve(ctx, store.Terminals, id)
	if err != nil {
		return wire.Terminal{}, err
	}
	row, err := t.config.Store.GetTerminal(ctx, id)
	return describe(row), explain(id, err)
}

// Type sends text to a terminal's program, as if from the keyboard.
func (t *Terminals) Type(ctx context.Context, keys wire.Keys) error {
	terminal, err := t.Get(ctx, keys.ID)
	if err != nil {
		return err
	}
	if terminal.Exit != nil {
		return wire.Errorf(wire.Conflict, "%s in terminal %s has exited; open another with `osmia term new`", terminal.Title, terminal.ID)
	}
	if keys.Enter {
		keys.Text += "\r"
	}
	return explain(terminal.ID, holder.Type(ctx, t.dir(terminal.ID), []byte(keys.Text)))
}

// Screen is what a terminal shows, also after its program has exited.
func (t *Terminals) Screen(ctx context.Context, id string) (wire.Screen, error) {
	terminal, err := t.Get(ctx, id)
	if err != nil {
		return wire.Screen{}, err
	}
	text, err := holder.Screen(ctx, t.dir(terminal.ID))
	return wire.Screen{Text: text}, explain(terminal.ID, err)
}

// View follows a terminal's output. The caller closes the view.
func (t *Terminals) View(ctx context.Context, id string, in wire.Attach) (*holder.View, error) {
	terminal, err := t.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	view, err := holder.OpenView(ctx, t.dir(terminal.ID), holder.ViewOptions{From: in.From, Size: Size(in.Cols, in.Rows), Passive: in.Passive})
	return view, explain(terminal.ID, err)
}

// Size is the nearest size that a terminal can have. Zero stays zero, which means no size.
func Size(cols, rows int) holder.Size {
	return holder.Size{Cols: min(max(cols, 0), wire.MaxCells), Rows: min(max(rows, 0), wire.MaxCells)}
}

func (t *Terminals) dir(id string) string { return t.config.Home.State("terminals", id) }

func describe(row store.Terminal) wire.Terminal {
	terminal := wire.Terminal{ID: row.ID, Thread: row.Thread, Conversation: row.Conversation, Title: row.Title, PID: int(row.PID)}
	if row.Exit.Valid {
		terminal.Exit = new(int(row.Exit.Int64))
	}
	return terminal
}

func explain(id string, err error) error {
	if errors.Is(err, holder.ErrGone) || errors.Is(err, sql.ErrNoRows) {
		return wire.Errorf(wire.NotFound, "terminal %s has closed; open another with `osmia term new`", id)
	}
	return err
}
