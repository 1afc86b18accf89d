// Package trigger starts a schedule's runs when a webhook is delivered or files change. What
// arrives is a row first, and goes to a run in the commit that creates that run, so it is neither
// lost nor passed on twice. It may call the engine, and knows schedules only by their rows.
package trigger

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"osmia/core/conversation"
	"osmia/core/store"
	"osmia/core/wire"
)

const (
	// listed is how many arrivals a status shows.
	listed    = 20
	minSecret = 16
)

// Fire starts a schedule's run with a payload, as part of a larger write.
type Fire func(ctx context.Context, tx *store.Tx, schedule, payload string, ceiling wire.Mode) (wire.ScheduleRun, error)

// Triggers keeps the triggers of one data folder.
type Triggers struct {
	store  *store.Store
	engine *conversation.Engine
	fire   Fire
	booted time.Time
	// refused holds when each webhook last got a wrong signature. Anyone can send one, so it is never written to disk.
	refused sync.Map
}

// New makes the triggers. They fire while Run runs.
func New(engine *conversation.Engine, fire Fire) *Triggers {
	return &Triggers{store: engine.Store, engine: engine, fire: fire, booted: time.Now()}
}

// Arm puts a schedule's trigger into effect, as part of the write that goes on to save it, and returns
// the JSON to save. Files count as changed from this moment on. With no trigger, whatever waits is dropped.
func (t *Triggers) Arm(ctx context.Context, tx *store.Tx, schedule string, listens []byte) ([]byte, error) {
	row, err := tx.GetTrigger(ctx, schedule)
	if ignoreMissing(err) != nil || slices.Equal(row.Listens, listens) {
		return listens, ignoreMissing(err)
	}
	if listens == nil {
		return nil, disarm(ctx, tx, row)
	}
	spec, err := normal(store.Decode[wire.Trigger](listens))
	if before := specOf(row); err != nil || before.Kind == spec.Kind && before.Folder == spec.Folder && slices.Equal(before.Globs, spec.Globs) {
		return store.Encode(spec), err
	}
	var found survey
	if spec.Kind == wire.OnFiles {
		if found.room, err = share(ctx, tx.Queries, schedule); err == nil {
			err = found.take(t.engine.Home, spec)
		}
		if err != nil {
			return nil, err
		}
	}
	return store.Encode(spec), cmp.Or(disarm(ctx, tx, row), tx.PutTrigger(ctx, store.PutTriggerParams{
		Schedule: schedule, Kind: string(spec.Kind), Secret: newSecret(), Entries: int64(found.entries), Files: store.Encode(found.files),
	}))
}

func disarm(ctx context.Context, tx *store.Tx, row store.GetTriggerRow) error {
	return cmp.Or(tx.DismissTriggerNotice(ctx, row.Notice), tx.DropWaitingArrivals(ctx, row.Schedule), tx.DeleteTrigger(ctx, row.Schedule))
}

func specOf(row store.GetTriggerRow) wire.Trigger { return store.Decode[wire.Trigger](row.Listens) }

func normal(spec wire.Trigger) (wire.Trigger, error) {
	switch {
	case spec.Kind == wire.OnWebhook && spec.Folder == "" && len(spec.Globs) == 0 && spec.Quiet == 0:
		return normalHook(spec)
	case spec.Kind == wire.OnFiles && len(spec.Events) == 0 && !spec.Trusted:
		return normalWatch(spec)
	}
	return spec, wire.Errorf(wire.Invalid, "a trigger is either a webhook, with events and trust, or a folder, with patterns and a quiet time; choose one")
}

func newSecret() string { return strings.ToLower(rand.Text() + rand.Text()) }

// Status describes the trigger of the schedule with that id or prefix. A webhook's URL is only its path.
func (t *Triggers) Status(ctx context.Context, ref wire.ByID) (wire.TriggerStatus, error) {
	row, err := find(ctx, t.store.Queries, ref.ID)
	if err != nil {
		return wire.TriggerStatus{}, err
	}
	status := wire.TriggerStatus{
		Schedule: row.Schedule, Trigger: specOf(row), Files: len(store.Decode[files](row.Files)), Problem: row.Problem,
	}
	if status.Trigger.Kind == wire.OnWebhook {
		status.URL, status.Secret = wire.HookPath+row.Schedule, row.Secret
		refused, _ := t.refused.Load(row.Schedule)
		status.Refused, _ = refused.(*time.Time)
	}
	if status.Waiting, err = t.store.CountWaitingArrivals(ctx, row.Schedule); err != nil {
		return status, err
	}
	arrivals, err := t.store.LatestArrivals(ctx, row.Schedule, listed)
	status.Arrivals = make([]wire.Arrival, len(arrivals))
	for i, a := range arrivals {
		status.Arrivals[i] = wire.Arrival{Time: time.UnixMilli(a.Time), Event: a.Event, Fate: wire.Fate(a.Fate), Words: wire.Fate(a.Fate).Words(), Replays: a.Replays}
	}
	return status, err
}

// Rotate replaces a webhook's secret.
func (t *Triggers) Rotate(ctx context.Context, in wire.SecretChange) (wire.TriggerStatus, error) {
	secret := cmp.Or(in.Secret, newSecret())
	if len(secret) < minSecret {
		return wire.TriggerStatus{}, wire.Errorf(wire.Invalid, "a secret that short can be guessed; use at least %d characters", minSecret)
	}
	err := t.store.Write(ctx, func(tx *store.Tx) error {
		row, err := find(ctx, tx.Queries, in.ID)
		if err != nil {
			return err
		}
		if row.Kind != string(wire.OnWebhook) {
			return wire.Errorf(wire.Conflict, "that schedule watches files, and only a webhook has a secret; see `osmia schedule list`")
		}
		return tx.SetTriggerSecret(ctx, secret, row.Schedule)
	})
	if err != nil {
		return wire.TriggerStatus{}, err
	}
	return t.Status(ctx, in.ByID)
}

func find(ctx context.Context, q *store.Queries, ref string) (store.GetTriggerRow, error) {
	id, err := q.Resolve(ctx, store.Schedules, ref)
	if err != nil {
		return store.GetTriggerRow{}, err
	}
	row, err := q.GetTrigger(ctx, id)
	if store.Missing(err) {
		err = wire.Errorf(wire.NotFound, "that schedule has no trigger; give it one with `osmia schedule edit %s --webhook`, or --watch", id)
	}
	return row, err
}
