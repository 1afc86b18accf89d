package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"

	"osmia/core/client"
	"osmia/core/wire"
)

// call performs an operation once, and first starts the daemon if it is not running.
func call[In, Out any](ctx context.Context, a *app, op wire.Op[In, Out], in In) (Out, error) {
	out, err := client.Call(ctx, a.client, op, in)
	if !errors.Is(err, client.ErrNotRunning) {
		return out, err
	}
	if err := a.client.Start(ctx, client.StartOptions{}); err != nil {
		return out, err
	}
	return client.Call(ctx, a.client, op, in)
}

// persist is call for an operation that is safe to repeat. It outlasts a crash of the daemon.
func persist[In, Out any](ctx context.Context, a *app, op wire.Op[In, Out], in In) (Out, error) {
	out, err := call(ctx, a, op, in)
	if client.Disconnected(err) {
		return client.Persist(ctx, a.client, op, in)
	}
	return out, err
}

// keyOr returns the user's key or a new one. With a key, a request that is repeated happens once.
func keyOr(given string) string { return cmp.Or(given, rand.Text()) }

// errDeleted ends a command that follows a thread.
var errDeleted = errors.New("the thread was deleted; list the others with `osmia thread list`")

// follow passes on events one at a time, through any restart of the daemon, until handle or ctx ends it.
func (a *app) follow(ctx context.Context, from wire.Follow, handle func(wire.Event) error) error {
	return a.client.Follow(ctx, from, func(events []wire.Event) error {
		for _, event := range events {
			if err := handle(event); err != nil {
				return err
			}
		}
		return nil
	})
}
