package schedule

import (
	"context"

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
