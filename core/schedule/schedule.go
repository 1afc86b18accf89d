// Package schedule queues prompts at a later time. Firing a schedule and queueing
// its prompt are one transaction, so it runs once, and late rather than never.
package schedule

import (
	"cmp"
	"context"
	"time"

	"osmia/core/conversation"
	"osmia/core/store"
	"osmia/core/wire"
)

// maxPending bounds one conversation's schedules, against an agent in a loop.
const maxPending = 1000

// Schedules keeps the schedules of one data folder.
type Schedules struct {
	store   *store.Store
	engine  *conversation.Engine
	changed store.Signal
}

// New makes the schedules. They fire while Run runs.
func New(engine *conversation.Engine) *Schedules {
	return &Schedules{store: engine.Store, engine: engine}
}

// Callback schedules a prompt back into the calling agent's conversation.
func (s *Schedules) Callback(ctx context.Context, caller conversation.Caller, in wire.Callback) (wire.Schedule, error) {
	if caller.IsOwner() {
		return wire.Schedule{}, wire.Errorf(wire.Invalid, "only an agent in an Osmia thread has a conversation to call back; use `osmia schedule add THREAD WHEN PROMPT`")
	}
	row, err := s.store.GetConversation(ctx, caller.Agent)
	if err != nil {
		return wire.Schedule{}, err
	}
	return s.Add(ctx, caller, wire.NewSchedule{Target: wire.Target{Thread: row.Thread.ID, Tab: caller.Agent}, Callback: in})
}

// Add schedules a prompt, and puts its card in the conversation's log.
func (s *Schedules) Add(ctx context.Context, caller conversation.Caller, in wire.NewSchedule) (wire.Schedule, error) {
	if err := caller.CheckText(in.Prompt); err != nil {
		return wire.Schedule{}, err
	}
	zone, err := time.LoadLocation(cmp.Or(in.Zone, "Local"))
	if err != nil {
		return wire.Schedule{}, wire.Errorf(wire.Invalid, "there is no time zone named %.100q; use one such as Europe/Paris", in.Zone)
	}
	var id string
	err = s.store.Write(ctx, func(tx *store.Tx) error {
		row, err := conversation.Find(ctx, tx.Queries, in.Target)
		if err != nil {
			return err
		}
		add := store.AddScheduleParams{ID: store.NewID(), Conversation: row.Conversation.ID, Text: in.Prompt}
		add.Key = cmp.Or(in.Key, add.ID)
		// The key comes before the time, which may have passed since the first try.
		if id, err = tx.ScheduleByKey(ctx, add.Conversation, add.Key); !store.Missing(err) {
			return err
		}
		due, err := ParseWhen(in.When, time.Now(), zone)
		if err != nil {
			return err
		}
		if add.Ceiling, err = caller.Ceiling(ctx, tx.Queries, add.Conversation); err != nil {
			return err
		}
		id, add.Due = add.ID, due.UnixMilli()
		return s.insert(ctx, tx, row.Thread, add)
	})
	if err != nil {
		return wire.Schedule{}, err
	}
	return s.Get(ctx, id)
}

func (s *Schedules) insert(ctx context.Context, tx *store.Tx, thread store.Thread, add store.AddScheduleParams) error {
	if err := conversation.CheckOpen(thread.ID, thread.Archived); err != nil {
		return err
	}
	pending, err := tx.CountPending(ctx, add.Conversation)
	if err != nil {
		return err
	}
	if pending >= maxPending {
		return wire.Errorf(wire.TooLarge, "that conversation already has %d schedules waiting; cancel some first", pending)
	}
	if err := tx.AddSchedule(ctx, add); err != nil {
		return err
	}
	tx.After(s.changed.Fire)
	return conversation.Append(ctx, tx, add.Conversation, wire.Item{
		ID: add.ID, Kind: wire.KindSchedule, Text: add.Text, Time: time.Now(), Detail: wire.Detail{Schedule: add.ID},
	})
}

// Get describes the schedule with that id or prefix.
func (s *Schedules) Get(ctx context.Context, ref string) (wire.Schedule, error) {
	row, err := find(ctx, s.store.Queries, ref)
	return scheduleOf(row), err
}

// List returns the waiting schedules, the soonest first, then the others, the latest first.
func (s *Schedules) List(ctx context.Context) ([]wire.Schedule, error) {
	rows, err := s.store.ListSchedules(ctx)
	schedules := make([]wire.Schedule, len(rows))
	for i, row := range rows {
		schedules[i] = scheduleOf(store.GetScheduleRow(row))
	}
	return schedules, err
}

// Cancel calls off a schedule, even one whose prompt waits in the queue.
func (s *Schedules) Cancel(ctx context.Context, ref wire.ByID) (wire.Schedule, error) {
	return s.move(ctx, ref.ID, wire.ScheduleCancelled, func(tx *store.Tx, row store.GetScheduleRow) error {
		if row.Schedule.Prompt != "" {
			return conversation.Unqueue(ctx, tx, row.Schedule.Prompt)
		}
		return nil
	})
}

// Resume lets a paused schedule fire.
func (s *Schedules) Resume(ctx context.Context, ref wire.ByID) (wire.Schedule, error) {
	return s.move(ctx, ref.ID, wire.SchedulePending, func(_ *store.Tx, row store.GetScheduleRow) error {
		if row.Schedule.State != wire.SchedulePaused {
			return wire.Errorf(wire.Conflict, "that schedule is %s, not paused; add a new one instead", scheduleOf(row).State)
		}
		return conversation.CheckOpen(row.Thread, row.Archived)
	})
}

func (s *Schedules) move(ctx context.Context, ref string, to wire.ScheduleState, prepare func(*store.Tx, store.GetScheduleRow) error) (wire.Schedule, error) {
	err := s.store.Write(ctx, func(tx *store.Tx) error {
		row, err := find(ctx, tx.Queries, ref)
		if err != nil || row.Schedule.State == to {
			return err
		}
		if err := prepare(tx, row); err != nil {
			return err
		}
		tx.After(s.changed.Fire)
		return tx.SetScheduleState(ctx, store.SetScheduleStateParams{ID: row.Schedule.ID, State: to})
	})
	if err != nil {
		return wire.Schedule{}, err
	}
	return s.Get(ctx, ref)
}

func find(ctx context.Context, q *store.Queries, ref string) (store.GetScheduleRow, error) {
	id, err := q.Resolve(ctx, store.Schedules, ref)
	if err != nil {
		return store.GetScheduleRow{}, err
	}
	return q.GetSchedule(ctx, id)
}

func scheduleOf(row store.GetScheduleRow) wire.Schedule {
	s := row.Schedule
	out := wire.Schedule{
		ID: s.ID, Thread: row.Thread, ThreadTitle: wire.Title(row.Title), Conversation: s.Conversation, Prompt: s.Text,
		State: s.State, Paused: s.State == wire.SchedulePaused, Due: time.UnixMilli(s.Due), Outcome: wire.Outcome(row.PromptOutcome),
	}
	switch stage := wire.Stage(row.PromptStage); {
	case s.State == wire.SchedulePending || out.Paused:
		out.Next = new(out.Due)
	case stage == wire.Done:
		out.State = wire.ScheduleDone
	case stage == wire.Sending || stage == wire.Running:
		out.State = wire.ScheduleRunning
	}
	if row.Started != 0 {
		out.Started = new(time.UnixMilli(row.Started))
	}
	return out
}
