package schedule

import (
	"context"
	"log/slog"
	"time"

	"osmia/core/conversation"
	"osmia/core/store"
	"osmia/core/wire"
)

const (
	// glance is the longest that the clock goes unread while something waits.
	// Go's timers do not count the time that the machine sleeps.
	glance = 2 * time.Second
	batch  = 100
)

// Run fires schedules as they come due by the wall clock, until the context ends.
func (s *Schedules) Run(ctx context.Context, now func() time.Time) {
	for ctx.Err() == nil {
		if err := s.fireNext(ctx, now); err != nil && ctx.Err() == nil {
			slog.Error("firing schedules", "error", err)
			select {
			case <-ctx.Done():
			case <-time.After(glance):
			}
		}
	}
}

// fireNext waits for the soonest schedule and fires it, unless the schedules change first.
func (s *Schedules) fireNext(ctx context.Context, now func() time.Time) error {
	changed := s.changed.Next()
	soonest, err := s.store.SoonestSchedules(ctx, 1)
	if err != nil {
		return err
	}
	for {
		var alarm <-chan time.Time
		if len(soonest) > 0 {
			wait := time.UnixMilli(soonest[0].Due).Sub(now())
			if wait <= 0 {
				return s.store.Write(ctx, func(tx *store.Tx) error { return s.fire(ctx, tx, now()) })
			}
			alarm = time.After(min(wait, glance))
		}
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
			return nil
		case <-alarm:
		}
	}
}

func (s *Schedules) fire(ctx context.Context, tx *store.Tx, now time.Time) error {
	soonest, err := tx.SoonestSchedules(ctx, batch)
	if err != nil {
		return err
	}
	for _, row := range soonest {
		if row.Due > now.UnixMilli() {
			break
		}
		prompt, err := s.engine.Enqueue(ctx, tx, conversation.Submission{Conversation: row.Conversation, Text: row.Text, Origin: wire.FromSchedule, Ceiling: row.Ceiling})
		if err != nil {
			return err
		}
		if err := tx.SetScheduleState(ctx, store.SetScheduleStateParams{ID: row.ID, State: wire.ScheduleQueued, Prompt: prompt.ID}); err != nil {
			return err
		}
	}
	return nil
}
