package sidebar

import (
	"context"

	"osmia/core/store"
	"osmia/core/wire"
)

// Read takes a thread's unread mark off. The store's triggers set it when a turn
// ends, and take it off when the owner writes there.
func (s Sidebar) Read(ctx context.Context, ref wire.ThreadRef) (string, error) {
	return s.mark(ctx, ref, false)
}

// Unread marks a thread as unread.
func (s Sidebar) Unread(ctx context.Context, ref wire.ThreadRef) (string, error) {
	return s.mark(ctx, ref, true)
}

// ReadAll takes every unread mark off.
func (s Sidebar) ReadAll(ctx context.Context, _ wire.None) error {
	return s.Store.Write(ctx, func(tx *store.Tx) error { return tx.ReadAllThreads(ctx) })
}

func (s Sidebar) mark(ctx context.Context, ref wire.ThreadRef, unread bool) (string, error) {
	id, err := s.Store.Resolve(ctx, store.Threads, ref.Thread)
	if err != nil {
		return "", err
	}
	return id, s.Store.Write(ctx, func(tx *store.Tx) error { return tx.SetUnread(ctx, unread, id) })
}
