package schedule

import (
	"context"
	"errors"
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"osmia/core/conversation"
	"osmia/core/store"
	"osmia/core/wire"
)

var yearSeed = flag.Uint64("year.seed", 1, "chooses the simulated year's sleeps and crashes")

var newYear = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// alarm is a schedule as typed, beside the oracle's own idea of it.
type alarm struct {
	when string
	// rings is asked about each minute that a clock's face shows or jumps over.
	rings func(face time.Time) bool
	// every is for one that ignores the face.
	every time.Duration

	id, tab string
	// coming are the oracle's times that have yet to pass.
	coming []time.Time
	// begun and waiting are the model's runs, by their due times.
	begun, waiting time.Time
	ran            []time.Time
	passed         int
	// history keeps the entries that the store has since dropped.
	history map[string]wire.ScheduleRun
}

func alarms() []*alarm {
	at := func(face time.Time, hour, minute int) bool { return face.Hour() == hour && face.Minute() == minute }
	return []*alarm{
		{when: "every sunday at 1:45 and 2:15", rings: func(f time.Time) bool { return f.Weekday() == time.Sunday && (at(f, 1, 45) || at(f, 2, 15)) }},
		{when: "30 0,23 * * 6-7", rings: func(f time.Time) bool { return f.Weekday()%6 == 0 && (at(f, 0, 30) || at(f, 23, 30)) }},
		{when: "every month on the 31st at 8", rings: func(f time.Time) bool { return at(f, 8, 0) && f.AddDate(0, 0, 1).Day() == 1 }},
		{when: "every 100 hours", every: 100 * time.Hour},
	}
}

// watchTheClock is the oracle. It looks at a zone's clock once a minute, and heeds only a time that it has not seen.
func watchTheClock(zone *time.Location, alarms []*alarm) {
	faceAt := func(moment time.Time) time.Time {
		_, offset := moment.In(zone).Zone()
		return moment.Add(time.Duration(offset) * time.Second)
	}
	seen := faceAt(newYear)
	for now := newYear.Add(time.Minute); now.Year() == newYear.Year(); now = now.Add(time.Minute) {
		from, face := seen, faceAt(now)
		if face.After(seen) {
			seen = face
		}
		for _, a := range alarms {
			rings := a.every > 0 && now.Sub(newYear)%a.every == 0
			for minute := from.Add(time.Minute); a.rings != nil && !minute.After(face); minute = minute.Add(time.Minute) {
				rings = rings || a.rings(minute)
			}
			if rings {
				a.coming = append(a.coming, now)
			}
		}
	}
}

type simulation struct {
	*testing.T
	*Schedules
	ctx    context.Context
	random *rand.Rand
	clock  time.Time
	alarms []*alarm
}

func TestAYearOfSleepsAndCrashesLosesAndDoublesNoRun(t *testing.T) {
	// These change by an hour either way, by half an hour, at midnight, and never.
	for n, zone := range []string{"America/New_York", "Europe/Paris", "Australia/Lord_Howe", "America/Santiago", "Asia/Kathmandu"} {
		t.Run(zone, func(t *testing.T) {
			t.Parallel()
			s := &simulation{T: t, ctx: t.Context(), random: rand.New(rand.NewPCG(*yearSeed, uint64(n))), clock: newYear, alarms: alarms()}
			s.Schedules = New(idleEngine(t), func() time.Time { return s.clock })
			watchTheClock(must(time.LoadLocation(zone)), s.alarms)
			for _, a := range s.alarms {
				thread := must(s.engine.CreateThread(s.ctx, conversation.Caller{}, wire.NewThread{}))
				in := wire.NewSchedule{Zone: zone}
				in.Thread, in.When, in.Prompt = thread.ID, a.when, a.when
				a.id, a.tab, a.history = must(s.Add(s.ctx, conversation.Caller{}, in)).ID, thread.Conversations[0].ID, map[string]wire.ScheduleRun{}
			}
			for step := 0; s.advance(); step++ {
				if step%40 == 0 {
					s.readHistory()
				}
			}
			s.audit()
		})
	}
}

// advance goes to the oracle's next time, or sleeps through it, and reports whether any was left.
func (s *simulation) advance() bool {
	var soonest []time.Time
	for _, a := range s.alarms {
		soonest = append(soonest, a.coming[:min(1, len(a.coming))]...)
	}
	if len(soonest) == 0 {
		return false
	}
	due := slices.MinFunc(soonest, time.Time.Compare)
	s.wake(due.Add(-time.Millisecond))
	switch luck := s.random.IntN(40); {
	case luck < 2:
		asleep := time.Duration(s.random.Int64N(int64(20 * 24 * time.Hour)))
		due = due.Add(min(asleep, newYear.AddDate(1, 0, 0).Sub(due)-1))
	case luck < 8:
		s.clock = due
		s.crash()
	}
	s.wake(due)
	if s.random.IntN(10) == 0 {
		s.wake(due.Add(-time.Duration(s.random.Int64N(int64(72 * time.Hour)))))
		s.wake(due)
	}
	for _, a := range s.alarms {
		// A turn now and then outlasts the next runs.
		for s.random.IntN(4) > 0 && s.work(a) {
		}
	}
	return true
}

// wake lets the scheduler and the model both see the clock.
func (s *simulation) wake(now time.Time) {
	s.clock = now
	must(0, s.store.Write(s.ctx, func(tx *store.Tx) error { return s.fireDue(s.ctx, tx) }))
	for _, a := range s.alarms {
		passed := 0
		for passed < len(a.coming) && !a.coming[passed].After(now) {
			passed++
		}
		if passed > 0 && a.waiting.IsZero() {
			a.waiting = a.coming[passed-1]
		}
		a.coming, a.passed = a.coming[passed:], a.passed+passed
	}
}

// crash loses a write in flight, and all that was in memory.
func (s *simulation) crash() {
	killed := errors.New("killed")
	if err := s.store.Write(s.ctx, func(tx *store.Tx) error { return errors.Join(s.fireDue(s.ctx, tx), killed) }); !errors.Is(err, killed) {
		s.Fatal(err)
	}
	must(0, s.store.Close())
	s.engine.Store = must(store.Open(s.ctx, s.engine.Home.State("osmia.db")))
	s.Schedules = New(s.engine, s.now)
}

// work plays the agent. It ends the turn that runs or else begins the next, and reports whether there was one.
func (s *simulation) work(a *alarm) bool {
	switch {
	case !a.begun.IsZero():
		prompt := must(s.store.OpenScheduleRuns(s.ctx, a.id))[0].Prompt
		must(0, s.store.Write(s.ctx, func(tx *store.Tx) error {
			return tx.FinishPrompt(s.ctx, store.FinishPromptParams{ID: prompt, Outcome: wire.TurnCompleted})
		}))
		must(0, s.judgeEnded(s.ctx))
		a.ran, a.begun = append(a.ran, a.begun), time.Time{}
	case !a.waiting.IsZero():
		queue := must(s.store.ListQueue(s.ctx, a.tab))
		if len(queue) != 1 {
			s.Fatalf("at %v, %q has %d prompts queued for its run of %v", s.clock, a.when, len(queue), a.waiting)
		}
		must(0, s.store.Write(s.ctx, func(tx *store.Tx) error {
			return tx.ConfirmPrompt(s.ctx, store.ConfirmPromptParams{ID: queue[0].ID, Started: s.clock.UnixMilli()})
		}))
		a.begun, a.waiting = a.waiting, time.Time{}
	default:
		return false
	}
	return true
}

func (s *simulation) readHistory() {
	for _, a := range s.alarms {
		for _, run := range must(s.Runs(s.ctx, wire.RunQuery{ByID: wire.ByID{ID: a.id}})) {
			a.history[run.ID] = run
		}
	}
}

// audit wants each of the oracle's times in the history once, as a run or as skipped.
func (s *simulation) audit() {
	for _, a := range s.alarms {
		for s.work(a) {
		}
	}
	s.readHistory()
	skipped := 0
	for _, a := range s.alarms {
		var ran []time.Time
		accounted := 0
		for run := range maps.Values(a.history) {
			if accounted += run.Count; run.Outcome == wire.TurnCompleted {
				ran = append(ran, run.Due)
			}
		}
		slices.SortFunc(ran, time.Time.Compare)
		if accounted != a.passed || !slices.EqualFunc(ran, a.ran, time.Time.Equal) || must(s.store.CountUnfinished(s.ctx, a.tab)) != 0 {
			s.Errorf("%q accounts for %d of %d times, and ran at\n%v\nwhere the oracle has\n%v", a.when, accounted, a.passed, ran, a.ran)
		}
		skipped += a.passed - len(ran)
	}
	if skipped == 0 {
		s.Error("the year had no sleep and no long turn")
	}
}
