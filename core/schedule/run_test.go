package schedule

import (
	"strings"
	"testing"
	"time"

	"osmia/core/conversation"
	"osmia/core/store"
	"osmia/core/wire"
)

func TestMissedRunsBecomeOneCatchUp(t *testing.T) {
	t.Parallel()
	const year = 365 * 24 * time.Hour
	for _, c := range []struct {
		when            string
		asleep          time.Duration
		entries, missed int
	}{
		{"in 1 hour", 8 * time.Hour, 0, 0},
		{"every day at 9", 3 * 24 * time.Hour, 2, 2},
		{"every second", year, maxListed, int(year/time.Second) - 1},
		{"0 * * * *", year, maxListed, 365*24 - 1},
	} {
		r := newRig(t)
		id := r.add(c.when)
		r.pass(c.asleep)
		r.pass(0)
		runs, missed := r.runs(id), 0
		for i, run := range runs[1:] {
			if missed += run.Count; run.Outcome != wire.RunSkipped || !run.Due.Before(runs[i].Due) || run.Until != nil && !run.Until.Before(runs[i].Due) {
				t.Errorf("%s: %+v", c.when, run)
			}
		}
		if runs[0].Cause != wire.CauseCatchUp || runs[0].Stage != wire.RunQueued || len(runs) != c.entries+1 || missed != c.missed {
			t.Errorf("%s: %d missed in %d entries, then %+v", c.when, missed, len(runs)-1, runs[0])
		}
	}
}

func TestPausedTimeIsNotMissed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	hourly, once := r.add("0 * * * *"), r.add("in 1 hour")
	must(r.Pause(r.ctx, hourly))
	must(r.Pause(r.ctx, once))
	r.pass(10*time.Hour + time.Minute)
	next := must(r.Resume(r.ctx, hourly)).Next
	if r.pass(0); len(r.runs(hourly)) != 0 || next.Hour() != 23 {
		t.Fatalf("next at %v, after %+v", next, r.runs(hourly))
	}
	if _, err := r.Resume(r.ctx, once); err == nil || !strings.Contains(err.Error(), "--when") {
		t.Fatalf("resuming after its time: %v", err)
	}
	must(r.Edit(r.ctx, wire.ScheduleEdit{ByID: once, When: "in 1 hour"}))
	if got := must(r.Resume(r.ctx, once)); !got.Next.Equal(r.clock.Add(time.Hour)) {
		t.Fatalf("%+v", got)
	}
}

func TestAClockSetBackRepeatsNothing(t *testing.T) {
	t.Parallel()
	for name, meddle := range map[string]func(*rig, wire.ByID){
		"left alone": func(*rig, wire.ByID) {},
		"resumed":    func(r *rig, id wire.ByID) { must(r.Pause(r.ctx, id)); must(r.Resume(r.ctx, id)) },
		"edited":     func(r *rig, id wire.ByID) { must(r.Edit(r.ctx, wire.ScheduleEdit{ByID: id, When: "0 13 * * *"})) },
	} {
		r := newRig(t)
		id := r.add("every day at 13:00")
		r.pass(time.Hour)
		r.finish()
		r.pass(-30 * time.Minute)
		meddle(r, id)
		if r.pass(time.Hour); len(r.runs(id)) != 1 {
			t.Errorf("%s: %+v", name, r.runs(id))
		}
	}
}

func TestHistoryIsBounded(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	id := r.add("every minute")
	for range 3 * maxListed {
		r.pass(time.Minute)
	}
	if runs := r.runs(id); len(runs) != maxListed+1 || runs[0].Count != 2*maxListed {
		t.Fatalf("behind a run that waits: %d entries, the latest %+v", len(runs), runs[0])
	}
	for range maxRuns / maxListed {
		r.finish()
		r.pass(time.Hour)
	}
	if runs := r.runs(id); len(runs) != maxRuns || !runs[0].Due.Equal(r.clock) {
		t.Fatalf("%d entries, the latest %+v", len(runs), runs[0])
	}
}

func TestAOneTimeScheduleFinishesAndANewTimeBringsItBack(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	id := r.add("in 1 hour")
	expect := func(state wire.ScheduleState) {
		t.Helper()
		if got := must(r.Get(r.ctx, id.ID)); got.State != state {
			t.Fatalf("it is %s, want %s", got.State, state)
		}
	}
	asked := wire.RunRequest{ByID: id, Key: "k"}
	first := must(r.RunNow(r.ctx, asked))
	if r.finish(); must(r.RunNow(r.ctx, asked)).ID != first.ID {
		t.Fatal("one key made two runs")
	}
	expect(wire.SchedulePending)
	r.pass(time.Hour)
	expect(wire.ScheduleQueued)
	r.finish()
	expect(wire.ScheduleDone)
	must(r.Cancel(r.ctx, id))
	must(r.Resume(r.ctx, id))
	expect(wire.ScheduleDone)
	must(r.Edit(r.ctx, wire.ScheduleEdit{ByID: id, When: "in 1 hour"}))
	expect(wire.SchedulePending)
}

func TestAnEditReachesTheRunThatWaits(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	id := r.add("in 1 hour")
	r.pass(time.Hour)
	tab := must(r.Edit(r.ctx, wire.ScheduleEdit{ByID: id, Prompt: "reworded"})).Conversation
	if queue := must(r.engine.Queue(r.ctx, tab)); len(queue) != 1 || queue[0].Text != "reworded" || r.runs(id)[0].Prompt != queue[0].ID {
		t.Fatalf("%+v", queue)
	}
	later := must(r.Edit(r.ctx, wire.ScheduleEdit{ByID: id, When: "in 1 hour"}))
	if queue := must(r.engine.Queue(r.ctx, tab)); len(queue) != 0 || later.State != wire.SchedulePending {
		t.Fatalf("put off, it is %s, with %+v", later.State, queue)
	}
}

func TestUndoingARemovalKeepsAPause(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	active, resting, expired := r.add("every hour"), r.add("every hour"), r.add("in 1 minute")
	must(r.Pause(r.ctx, resting))
	for _, id := range []wire.ByID{expired, active, resting} {
		must(r.Cancel(r.ctx, id))
		r.pass(2 * time.Hour)
		if got := must(r.Resume(r.ctx, id)); got.Paused != (id != active) {
			t.Errorf("%+v", got)
		}
		must(r.Cancel(r.ctx, id))
	}
}

func TestAnAgentNeedsConfirmationForMoreThanACallback(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	agent := conversation.Caller{Agent: must(r.engine.Thread(r.ctx, r.target.Thread)).Conversations[0].ID}
	checked, raised := r.request("in 1 hour"), r.request("in 1 hour")
	checked.Check, raised.Ceiling = &wire.RunCheck{Command: "true"}, wire.ModeFull
	for _, request := range []wire.NewSchedule{r.request("every hour"), checked} {
		if _, err := r.Add(r.ctx, agent, request); !wire.Is(err, wire.Forbidden) {
			t.Errorf("%+v: %v", request, err)
		}
		must(r.write(r.ctx, func(tx *store.Tx) (string, error) { return r.Insert(r.ctx, tx, agent, request, true) }))
	}
	if got := must(r.Add(r.ctx, agent, raised)); got.Ceiling != wire.ModeAsk {
		t.Errorf("it raised its own ceiling to %s", got.Ceiling)
	}
}
