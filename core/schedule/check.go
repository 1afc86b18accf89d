package schedule

import (
	"context"
	"database/sql"
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"osmia/core/store"
	"osmia/core/terminal"
	"osmia/core/wire"
)

const (
	maxOutput = 16 << 10
	// lastLook is the time to learn of a check that ended while no daemon was watching.
	lastLook = 2 * time.Second
)

// unattended keeps a check's programs from waiting for someone who is not there.
var unattended = []string{"PAGER=cat", "GIT_PAGER=cat", "GIT_TERMINAL_PROMPT=0", "TERM=dumb"}

// check runs a run's check in a terminal of its thread, or finds the one that an earlier daemon began.
func (s *Schedules) check(ctx context.Context, run store.ScheduleRun) error {
	place, err := s.store.PlaceOfPrompt(ctx, run.Prompt)
	if err != nil && !store.Missing(err) {
		return err
	}
	// It runs code that the agent wrote. A terminal named after a conversation has only that agent's rights.
	id := place.Conversation + "-" + run.ID
	if run.Deadline == 0 {
		if run, err = s.setDeadline(ctx, run); err != nil {
			return err
		}
		if fault := s.launch(ctx, run, id, place.Thread); fault != nil {
			run = failed(run, "Its check could not start: "+fault.Error()+".")
		}
	}
	if run.Outcome == "" {
		run = s.watch(ctx, run, id)
	}
	if ctx.Err() != nil {
		return nil
	}
	err = s.advance(ctx, run, func(tx *store.Tx, _ store.Schedule, _ store.ScheduleRun) error { return s.conclude(ctx, tx, run) })
	if err == nil {
		// It may have been closed already.
		_ = s.engine.Terminals.Close(context.WithoutCancel(ctx), id)
	}
	return err
}

// setDeadline commits that a check has begun, so that one which is cut short is reported and not run twice.
func (s *Schedules) setDeadline(ctx context.Context, run store.ScheduleRun) (store.ScheduleRun, error) {
	err := s.advance(ctx, run, func(tx *store.Tx, row store.Schedule, _ store.ScheduleRun) error {
		run.Deadline = s.now().Add(time.Duration(row.CheckSeconds) * time.Second).UnixMilli()
		return s.saveRun(ctx, tx, run)
	})
	return run, err
}

func (s *Schedules) launch(ctx context.Context, run store.ScheduleRun, id, threadID string) error {
	// A restart must not come between the deadline and the start.
	ctx = context.WithoutCancel(ctx)
	thread, err := s.engine.Thread(ctx, threadID)
	if err == nil {
		_, err = s.engine.Terminals.Run(ctx, terminal.Script{
			ID: id, Thread: thread.ID, Dir: thread.Dir, Title: "Check", Text: "exec </dev/null\n" + run.CheckCommand, Env: append(thread.Variables(), unattended...),
		})
	}
	return err
}

// watch follows a check until it ends or its time is up, and gives the run its outcome.
func (s *Schedules) watch(ctx context.Context, run store.ScheduleRun, id string) store.ScheduleRun {
	limited, cancel := context.WithTimeout(ctx, max(time.UnixMilli(run.Deadline).Sub(s.now()), lastLook))
	defer cancel()
	status, err := s.engine.Terminals.Await(limited, id)
	overdue := limited.Err() != nil
	run.Output, run.Exit = s.printed(ctx, id), sql.NullInt64{Int64: int64(status), Valid: err == nil}
	switch {
	case err == nil && status == 0:
		run.Outcome = wire.TurnCompleted
	case err == nil:
		run = failed(run, fmt.Sprintf("Its check exited with status %d.", status))
	case overdue:
		run = failed(run, "Its check ran past its time limit and was ended.")
	default:
		run.Outcome, run.Reason = wire.TurnInterrupted, "Its check was interrupted, and was not run again."
	}
	return run
}

// printed is the end of what a terminal's program has written, as plain text. If that still runs, it is what comes in a moment.
func (s *Schedules) printed(ctx context.Context, id string) string {
	ctx, cancel := context.WithTimeout(ctx, lastLook/2)
	defer cancel()
	view, err := s.engine.Terminals.View(ctx, id, wire.Attach{From: -1, Passive: true})
	if err != nil {
		return ""
	}
	defer func() { _ = view.Close() }()
	context.AfterFunc(ctx, func() { _ = view.Close() })
	var raw []byte
	for update, err := view.Next(); err == nil && update.Exit == nil; update, err = view.Next() {
		if len(update.Output) > wire.OffsetSize {
			// Control codes take room too.
			raw = append(raw[max(0, len(raw)-4*maxOutput):], update.Output[wire.OffsetSize:]...)
			_ = view.Shown(int64(binary.BigEndian.Uint64(update.Output)))
		}
	}
	text := strings.TrimSpace(strings.ReplaceAll(ansi.Strip(string(raw)), "\r", ""))
	return strings.ToValidUTF8(text[max(0, len(text)-maxOutput):], "")
}
