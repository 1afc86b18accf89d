package terminal

import (
	"cmp"
	"context"

	"osmia/core/holder"
	"osmia/core/store"
	"osmia/core/wire"
)

// Script is shell text to run where the owner can watch it.
type Script struct {
	// ID may be chosen by the caller, so that running it again after a crash finds the first run.
	ID string
	// Thread is an id. It may be archived, as it is for a teardown.
	Thread           string
	Dir, Title, Text string
	// Env is added to a terminal's usual variables.
	Env []string
}

// Run starts a script with /bin/sh, in the login shell's environment.
func (t *Terminals) Run(ctx context.Context, script Script) (wire.Terminal, error) {
	row := store.Terminal{ID: cmp.Or(script.ID, store.NewID()), Thread: script.Thread, Title: script.Title}
	if earlier, err := t.config.Store.GetTerminal(ctx, row.ID); !store.Missing(err) {
		return describe(earlier), err
	}
	// A crash may have left it started but unrecorded.
	if err := t.end(row.ID); err != nil {
		return wire.Terminal{}, err
	}
	spec, err := t.spec(ctx, script.Dir, wire.NewTerminal{Command: []string{"/bin/sh", "-c", script.Text}})
	if err != nil {
		return wire.Terminal{}, err
	}
	spec.Env = append(spec.Env, script.Env...)
	return t.launch(ctx, row, spec, true)
}

// Await returns the exit status of a terminal's program once it has ended. It fails
// with wire.NotFound if the terminal is closed first.
func (t *Terminals) Await(ctx context.Context, id string) (int, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var status *int
	err := holder.Watch(ctx, t.dir(id), func(exit holder.Exit) {
		status = &exit.Code
		cancel()
	})
	if status == nil {
		return 0, explain(id, err)
	}
	return *status, nil
}
