package git

import (
	"context"
	"sync"
)

// Turns lets work of several steps have a checkout to itself. The zero value is ready.
type Turns struct{ slots sync.Map }

// Take waits for the turn of a key, which is a checkout's root for work on its files or its index.
func (t *Turns) Take(ctx context.Context, key string) (release func(), err error) {
	stored, _ := t.slots.LoadOrStore(key, make(chan struct{}, 1))
	slot := stored.(chan struct{})
	select {
	case slot <- struct{}{}:
		return func() { <-slot }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
