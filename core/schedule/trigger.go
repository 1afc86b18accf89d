package schedule

import (
	"context"

	"osmia/core/conversation"
	"osmia/core/store"
	"osmia/core/wire"
)

// arm puts a row's trigger into effect, or its lack of one. It comes before the row is saved.
func (s *Schedules) arm(ctx context.Context, tx *store.Tx, row *store.Schedule) (err error) {
	if row.Once && row.Listens != nil {
		return wire.Errorf(wire.Invalid, "a schedule with a single time is over once that has passed, and its trigger with it; leave the time out, or give one that repeats")
	}
	row.Listens, err = s.Triggers.Arm(ctx, tx, row.ID, row.Listens)
	return err
}

// approach walks the folder that the owner is about to watch, before the write that arms it. The first
// look may wait for a slow disk or for macOS to ask about access, and no write may wait for that.
func (s *Schedules) approach(ctx context.Context, caller conversation.Caller, spec *wire.Trigger) {
	if spec != nil && spec.Kind == wire.OnFiles && caller.IsOwner() {
		_, _ = s.Triggers.Preview(ctx, wire.WatchQuery{Folder: spec.Folder, Globs: spec.Globs})
	}
}
