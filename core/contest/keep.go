package contest

import (
	"context"
	"errors"
	"slices"

	"osmia/core/store"
	"osmia/core/wire"
)

// Keep archives every entrant but one, which it restores if need be. Twice is once.
func (c Contests) Keep(ctx context.Context, ref wire.ThreadRef) (wire.Contest, error) {
	kept, err := c.Engine.FindThread(ctx, ref)
	if err != nil {
		return wire.Contest{}, err
	}
	if kept.Contest == "" {
		return wire.Contest{}, wire.Errorf(wire.Invalid, "that thread is in no contest; see `osmia contest list`")
	}
	if _, err := c.Engine.Restore(ctx, wire.ThreadRef{Thread: kept.ID}); err != nil {
		return wire.Contest{}, err
	}
	var shelved []string
	// One write decides it, so that a crash leaves all of the others archived or none.
	err = c.Engine.Store.Write(ctx, func(tx *store.Tx) error {
		row, err := tx.GetContest(ctx, kept.Contest)
		if err != nil {
			return err
		}
		live, err := tx.ShelveRivals(ctx, store.Optional(row.ID), kept.ID)
		if err != nil {
			return err
		}
		shelved = slices.DeleteFunc(slices.Concat(store.Decode[[]string](row.Shelved), live), func(id string) bool { return id == kept.ID })
		shelved = slices.Compact(slices.Sorted(slices.Values(shelved)))
		return tx.SetKept(ctx, store.SetKeptParams{ID: row.ID, Kept: store.Optional(kept.ID), Shelved: store.Encode(shelved)})
	})
	if err == nil {
		err = move(context.WithoutCancel(ctx), shelved, c.Engine.Archive)
	}
	if err != nil {
		return wire.Contest{}, err
	}
	return c.Get(ctx, kept.Contest)
}

// Reopen undoes Keep. An entrant that the owner had archived before then stays archived.
func (c Contests) Reopen(ctx context.Context, ref string) (wire.Contest, error) {
	row, err := c.find(ctx, ref)
	if err == nil {
		err = move(ctx, store.Decode[[]string](row.Shelved), c.Engine.Restore)
	}
	if err == nil {
		err = c.Engine.Store.Write(ctx, func(tx *store.Tx) error { return tx.SetKept(ctx, store.SetKeptParams{ID: row.ID, Shelved: []byte{}}) })
	}
	if err != nil {
		return wire.Contest{}, err
	}
	return c.Get(ctx, row.ID)
}

// move archives or restores those of the threads that still exist.
func move(ctx context.Context, threads []string, how func(context.Context, wire.ThreadRef) (wire.Thread, error)) (failed error) {
	for _, id := range threads {
		if _, err := how(ctx, wire.ThreadRef{Thread: id}); !wire.Is(err, wire.NotFound) {
			failed = errors.Join(failed, err)
		}
	}
	return failed
}
