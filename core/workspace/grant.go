package workspace

import (
	"context"
	"slices"

	"osmia/core/store"
	"osmia/core/wire"
)

// EditGrants changes the folders that a thread may use besides its own, and returns the thread's id.
// The gate goes by the new list at once, and a live harness is started again before its next turn.
func (w Workspaces) EditGrants(ctx context.Context, edit wire.GrantEdit) (id string, err error) {
	err = w.Store.Write(ctx, func(tx *store.Tx) error {
		if id, err = tx.Resolve(ctx, store.Threads, edit.Thread); err != nil {
			return err
		}
		held, err := tx.ThreadFolders(ctx, id)
		if err != nil {
			return err
		}
		folders, err := w.change(held, held, edit.FolderChanges)
		switch {
		case err != nil || slices.Equal(folders, held):
			return err
		case len(folders) == 0 || folders[0] != held[0]:
			return wire.Errorf(wire.Invalid, "the thread works in %s, so that cannot be revoked; start a new thread to work elsewhere", held[0])
		}
		switch turns, err := tx.CountTurns(ctx, id); {
		case err != nil:
			return err
		case turns > 0:
			return wire.Errorf(wire.Conflict, "the thread is in the middle of a turn; change its folders once that has ended, or stop it first")
		}
		return tx.SetThreadFolders(ctx, folders, id)
	})
	return id, err
}
