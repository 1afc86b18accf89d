package schedule

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"osmia/core/harness"
	"osmia/core/inbox"
	"osmia/core/store"
	"osmia/core/wire"
)

const (
	// strikes is how many failures in a row pause a schedule.
	strikes = 3
	// How many threads are being made, and how many checks run, at once.
	maxPreparing = 4
	maxChecking  = 8

	reasonLength = 300
)

// follow moves on each run that waits for nothing else, then waits for the store to change.
// With no run open, only a change to the schedules wakes it.
func (s *Schedules) follow(ctx context.Context, work *crew) error {
	changed, committed, freed := s.changed.Next(), s.store.Commits.Next(), work.freed.Next()
	open, err := s.store.AnyScheduleRunOpen(ctx)
	if !open {
		committed = nil
	} else {
		err = cmp.Or(
			s.judgeEnded(ctx), s.failStranded(ctx),
			s.assign(ctx, work, wire.RunPreparing, maxPreparing, s.prepare), s.assign(ctx, work, wire.RunChecking, maxChecking, s.check),
		)
	}
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
	case <-changed:
	case <-committed:
	case <-freed:
	}
	return nil
}

// crew does the slow steps of runs, outside any write and one at a time for each run.
type crew struct {
	sync.WaitGroup
	freed store.Signal
	mu    sync.Mutex
	busy  map[string]bool
}

func (s *Schedules) assign(ctx context.Context, work *crew, stage wire.RunStage, most int64, step func(context.Context, store.ScheduleRun) error) error {
	// A step commits before it is freed, so under the lock no run is seen at a stage that it has left.
	work.mu.Lock()
	defer work.mu.Unlock()
	runs, err := s.store.ScheduleRunsAt(ctx, stage, most)
	for _, run := range runs {
		if work.busy[run.ID] {
			continue
		}
		work.busy[run.ID] = true
		work.Go(func() {
			backOff(ctx, "a scheduled run is stuck "+string(stage), step(ctx, run))
			work.mu.Lock()
			defer work.mu.Unlock()
			delete(work.busy, run.ID)
			work.freed.Fire()
		})
	}
	return err
}

// advance commits the result of a slow step, unless the run has left that stage meanwhile.
func (s *Schedules) advance(ctx context.Context, before store.ScheduleRun, next func(*store.Tx, store.Schedule, store.ScheduleRun) error) error {
	return s.store.Write(ctx, func(tx *store.Tx) error {
		run, err := tx.GetScheduleRun(ctx, before.ID)
		if store.Missing(err) || err == nil && run.Stage != before.Stage {
			return nil
		}
		row, missing := tx.GetSchedule(ctx, run.Schedule)
		if err := cmp.Or(err, missing); err != nil {
			return err
		}
		return next(tx, row, run)
	})
}

// judgeEnded gives a batch of the runs whose turns have ended their outcome, or sends them to their check.
func (s *Schedules) judgeEnded(ctx context.Context) error {
	if ended, err := s.store.ScheduleRunsAt(ctx, wire.RunEnded, 1); len(ended) == 0 {
		return err
	}
	return s.store.Write(ctx, func(tx *store.Tx) error {
		ended, err := tx.ScheduleRunsAt(ctx, wire.RunEnded, batch)
		for _, run := range ended {
			if err == nil {
				err = s.judge(ctx, tx, run)
			}
		}
		return err
	})
}

func (s *Schedules) judge(ctx context.Context, tx *store.Tx, run store.ScheduleRun) error {
	row, err := tx.GetSchedule(ctx, run.Schedule)
	if err != nil {
		return err
	}
	if run.Turn == wire.TurnCompleted && row.CheckCommand != "" {
		run.Stage, run.CheckCommand = wire.RunChecking, row.CheckCommand
		return s.saveRun(ctx, tx, run)
	}
	run.Outcome = run.Turn
	return s.conclude(ctx, tx, run)
}

func failed(run store.ScheduleRun, reason string) store.ScheduleRun {
	run.Outcome, run.Reason = wire.TurnFailed, reason
	return run
}

// conclude records a run's outcome with all that follows from it, and lets the run behind it go.
func (s *Schedules) conclude(ctx context.Context, tx *store.Tx, run store.ScheduleRun) error {
	run.Stage, run.Ended, run.Payload = wire.RunDone, s.now().UnixMilli(), ""
	row, err := tx.GetSchedule(ctx, run.Schedule)
	if err := cmp.Or(err, s.saveRun(ctx, tx, run)); err != nil {
		return err
	}
	// A pause has nothing to hold back once the only run has begun.
	if row.Once && row.Next == 0 && row.State == wire.SchedulePaused && run.Started != 0 {
		row.State = wire.SchedulePending
	}
	switch run.Outcome {
	case wire.TurnCompleted:
		row.Failures = 0
	case wire.TurnFailed, wire.TurnInterrupted:
		err = strike(ctx, tx, &row, run)
	default:
	}
	behind, unread := tx.OpenScheduleRuns(ctx, row.ID)
	if err := cmp.Or(err, unread, s.retire(ctx, tx, row)); err != nil || len(behind) == 0 {
		return err
	}
	return s.dispatch(ctx, tx, row, behind[0])
}

// strike counts a failure and tells the owner. A turn that failed has an item in the inbox already, which it rewords.
func strike(ctx context.Context, tx *store.Tx, row *store.Schedule, run store.ScheduleRun) error {
	summary := fmt.Sprintf("A run of “%s” did not succeed. %s", titleOf(*row), harness.Headline(run.Reason, reasonLength))
	if row.Failures++; row.Failures >= strikes && row.State == wire.SchedulePending && !row.Once {
		row.State, row.Reason = wire.SchedulePaused, fmt.Sprintf("%d runs in a row failed.", row.Failures)
		summary = fmt.Sprintf("“%s” is paused: %s %s", titleOf(*row), row.Reason, harness.Headline(run.Reason, reasonLength))
	}
	if run.Turn == run.Outcome {
		claimed, err := tx.ClaimFailure(ctx, store.ClaimFailureParams{Schedule: row.ID, Summary: summary, Prompt: run.Prompt})
		// If the owner has seen that item off already, only a pause is news.
		if err != nil || claimed > 0 || row.Failures != strikes {
			return err
		}
	}
	place, err := tx.PlaceOfPrompt(ctx, run.Prompt)
	if err != nil && !store.Missing(err) {
		return err
	}
	return inbox.Post(ctx, tx, inbox.Entry{
		ID: store.NewID(), Conversation: place.Conversation, Heading: titleOf(*row), Schedule: row.ID,
		Kind: wire.InboxFailure, Standing: true, Summary: summary, Input: run.Output,
	})
}
