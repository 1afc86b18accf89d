// Package schedule runs prompts at set times, and records how each run ends. A run is
// a row that is committed with the schedule's next time and with its prompt, so it
// happens once, and late rather than never. It may call the engine.
package schedule

import (
	"cmp"
	"context"
	"time"

	"osmia/core/conversation"
	"osmia/core/harness"
	"osmia/core/schedule/when"
	"osmia/core/store"
	"osmia/core/trigger"
	"osmia/core/wire"
)

const (
	maxSchedules = 100_000
	// maxCallbacks bounds what one conversation's agent has pending, against a loop.
	maxCallbacks = 1000
	// maxFinished is how many finished schedules are kept, and as many removed ones.
	maxFinished = 1000
	// maxText leaves a prompt room for a trigger's payloads.
	maxText      = wire.MaxPromptBytes / 4
	titleLength  = 80
	checkSeconds = 600
)

// Schedules keeps the schedules of one data folder.
type Schedules struct {
	Triggers *trigger.Triggers

	store   *store.Store
	engine  *conversation.Engine
	now     func() time.Time
	changed store.Signal
}

// New makes the schedules, which go by the given wall clock. They fire while Run runs.
func New(engine *conversation.Engine, now func() time.Time) *Schedules {
	s := &Schedules{store: engine.Store, engine: engine, now: now}
	s.Triggers = trigger.New(engine, s.Fire)
	return s
}

// Add adds a schedule.
func (s *Schedules) Add(ctx context.Context, caller conversation.Caller, in wire.NewSchedule) (wire.Schedule, error) {
	if err := s.Vet(ctx, caller, in.NewThread); err != nil {
		return wire.Schedule{}, err
	}
	s.approach(ctx, caller, in.Trigger)
	return s.write(ctx, func(tx *store.Tx) (string, error) { return s.Insert(ctx, tx, caller, in, false) })
}

// write describes the schedule that it has changed, as that change left it.
func (s *Schedules) write(ctx context.Context, change func(*store.Tx) (id string, err error)) (out wire.Schedule, err error) {
	err = s.store.Write(ctx, func(tx *store.Tx) error {
		id, err := change(tx)
		if err == nil {
			out, err = Describe(ctx, tx.Queries, id)
		}
		return err
	})
	return out, err
}

// Insert is Add as part of a larger write, once any template has been through Vet. Unless the
// owner has confirmed it, an agent's schedule must be one-time, with no check or trigger.
func (s *Schedules) Insert(ctx context.Context, tx *store.Tx, caller conversation.Caller, in wire.NewSchedule, confirmed bool) (id string, err error) {
	row := store.Schedule{ID: store.NewID(), Author: caller.Agent, State: wire.SchedulePending, Name: harness.Headline(in.Name, titleLength)}
	if err := aim(ctx, tx.Queries, &row, in.Destination); err != nil {
		return "", err
	}
	// The key comes before the time, which may have passed since the first try.
	row.Key = row.Conversation.String + " " + cmp.Or(in.Key, row.ID)
	if id, err = tx.ScheduleByKey(ctx, row.Key); !store.Missing(err) {
		return id, err
	}
	setTrigger(&row, in.Trigger)
	setCheck(&row, in.Check)
	if err := cmp.Or(setText(&row, caller, in.Prompt), s.setTime(&row, in.When, in.Zone)); err != nil {
		return "", err
	}
	if !caller.IsOwner() && !confirmed {
		if err := admitCallback(ctx, tx.Queries, caller, &row); err != nil {
			return "", err
		}
	}
	ceiling, err := caller.Ceiling(ctx, tx.Queries, row.Conversation.String)
	if err := cmp.Or(err, checkRoom(ctx, tx.Queries)); err != nil {
		return "", err
	}
	row.Ceiling = cmp.Or(in.Ceiling, ceiling).Under(ceiling)
	if err := tx.AddSchedule(ctx, store.AddScheduleParams{ID: row.ID, Key: row.Key, Author: row.Author, Lineage: row.Lineage}); err != nil {
		return "", err
	}
	if err := s.arm(ctx, tx, &row); err != nil {
		return "", err
	}
	return row.ID, cmp.Or(s.save(ctx, tx, row), s.announce(ctx, tx, row))
}

// announce puts a schedule's card in the log of its tab, or else in that of the agent that made it.
func (s *Schedules) announce(ctx context.Context, tx *store.Tx, row store.Schedule) error {
	tab := cmp.Or(row.Conversation.String, row.Author)
	if tab == "" {
		return nil
	}
	return conversation.Append(ctx, tx, tab, wire.Item{ID: row.ID, Kind: wire.KindSchedule, Text: row.Text, Time: s.now(), Detail: wire.Detail{Schedule: row.ID}})
}

func checkRoom(ctx context.Context, q *store.Queries) error {
	counts, err := q.CountSchedules(ctx)
	if count := counts.Upcoming + counts.Paused; count >= maxSchedules {
		return wire.Errorf(wire.TooLarge, "there are %d schedules, which is the limit; remove some first", count)
	}
	return err
}

// admitCallback refuses what an agent may not schedule by itself, and makes the rest part of that agent's chain.
func admitCallback(ctx context.Context, q *store.Queries, caller conversation.Caller, row *store.Schedule) error {
	if !row.Once || row.CheckCommand != "" || row.Listens != nil {
		return wire.Errorf(wire.Forbidden, "a schedule that repeats, or has a check or a trigger, needs the owner's confirmation; propose it, or give a single time")
	}
	count, err := q.CountCallbacks(ctx, caller.Agent)
	if count >= maxCallbacks && caller.Agent != "" {
		return wire.Errorf(wire.TooLarge, "this conversation already has %d schedules waiting, which is the limit; let some run first", count)
	}
	lineage, refusal := caller.Lineage(ctx, q, row.Conversation.String)
	row.Lineage = store.Encode(lineage)
	return cmp.Or(err, refusal)
}

func setText(row *store.Schedule, caller conversation.Caller, text string) error {
	if len(text) > maxText {
		return wire.Errorf(wire.TooLarge, "a schedule's prompt takes at most %d KiB; save it to a file and ask the agent to read that", maxText>>10)
	}
	row.Text = text
	return caller.CheckText(text)
}

func (s *Schedules) save(ctx context.Context, tx *store.Tx, row store.Schedule) error {
	tx.After(s.changed.Fire)
	return tx.SaveSchedule(ctx, store.SaveScheduleParams{
		ID: row.ID, Name: row.Name, Typed: row.Typed, Rule: row.Rule, Listens: row.Listens, Once: row.Once, Next: row.Next, Reached: row.Reached,
		Conversation: row.Conversation, Template: row.Template, Project: row.Project, Lost: row.Lost,
		Ceiling: row.Ceiling, CheckCommand: row.CheckCommand, CheckSeconds: row.CheckSeconds,
		State: row.State, Former: row.Former, Reason: row.Reason, Failures: row.Failures, Finished: row.Finished, Text: row.Text,
	})
}

func find(ctx context.Context, q *store.Queries, ref string) (store.Schedule, error) {
	id, err := q.Resolve(ctx, store.Schedules, ref)
	if err != nil {
		return store.Schedule{}, err
	}
	return q.GetSchedule(ctx, id)
}

func ruleOf(row store.Schedule) when.Rule { return store.Decode[when.Rule](row.Rule) }

func titleOf(row store.Schedule) string {
	return cmp.Or(row.Name, harness.Headline(row.Text, titleLength))
}

// millis is a time as the store keeps it, where 0 is none.
func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func timeOf(millis int64, zone *time.Location) *time.Time {
	if millis == 0 {
		return nil
	}
	return new(time.UnixMilli(millis).In(zone))
}
