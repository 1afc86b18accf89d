package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"osmia/core/conversation"
	"osmia/core/store"
	"osmia/core/wire"
)

func TestPagesOfAnySizeListEachScheduleOnceAndInOrder(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for i := range 24 {
		switch id := r.add(fmt.Sprintf("in %d hours", 1+i*7%5)); i % 4 {
		case 0:
			must(r.Pause(r.ctx, id))
		case 1:
			must(r.Cancel(r.ctx, id))
		}
	}
	r.pass(time.Hour)
	r.finish()
	whole := must(r.List(r.ctx, wire.ScheduleQuery{})).Schedules
	order := []wire.ScheduleState{wire.SchedulePending, wire.SchedulePaused, wire.ScheduleDone}
	sorted := slices.IsSortedFunc(whole, func(a, b wire.Schedule) int {
		if a.Next != nil && b.Next != nil {
			return a.Next.Compare(*b.Next)
		}
		return cmp.Compare(slices.Index(order, a.State), slices.Index(order, b.State))
	})
	if agenda := must(r.Agenda(r.ctx)); len(whole) != 18 || !sorted || whole[17].State != wire.ScheduleDone || agenda.Paused != 6 || agenda.Upcoming != 10 || agenda.Soonest.ID != whole[0].ID {
		t.Fatalf("%+v, %+v", whole, agenda)
	}
	rapid.Check(t, func(t *rapid.T) {
		var paged []wire.Schedule
		for page, first := (wire.SchedulePage{}), true; first || page.More != ""; first = false {
			page = must(r.List(r.ctx, wire.ScheduleQuery{After: page.More, Limit: rapid.IntRange(1, 20).Draw(t, "limit")}))
			paged = append(paged, page.Schedules...)
		}
		if !slices.EqualFunc(paged, whole, func(a, b wire.Schedule) bool { return a.ID == b.ID }) {
			t.Fatalf("%d of %d", len(paged), len(whole))
		}
	})
}

func TestOnlyTheLatestRemovedSchedulesAreKept(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	oldest := r.add("in 1 hour")
	must(r.Cancel(r.ctx, oldest))
	r.pass(time.Second)
	must(0, r.store.Write(r.ctx, func(tx *store.Tx) error {
		for range maxFinished {
			must(r.Remove(r.ctx, tx, must(r.Insert(r.ctx, tx, conversation.Caller{}, r.request("in 1 hour"), false))))
		}
		return nil
	}))
	if _, err := r.Get(r.ctx, oldest.ID); !wire.Is(err, wire.NotFound) || len(must(r.List(r.ctx, wire.ScheduleQuery{Group: wire.AllSchedules, Limit: 2 * maxFinished})).Schedules) != maxFinished {
		t.Fatal(err)
	}
}

func TestATimelineHasPastAndComingRuns(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	ids := []string{r.add("every weekday at 13:00").ID, r.add("every second").ID, "gone"}
	week := wire.TimelineQuery{From: r.clock.Truncate(24 * time.Hour), Schedules: ids}
	week.Until = week.From.AddDate(0, 0, 7)
	r.pass(time.Hour)
	lanes := must(r.Timeline(r.ctx, week))
	if weekdays := lanes[0]; len(lanes) != 2 || len(weekdays.Runs) != 1 || weekdays.Coming != 4 || len(weekdays.Times) != 4 {
		t.Errorf("%+v", weekdays)
	}
	if dense := lanes[1]; dense.Coming != (slots-13)*3600-1 || len(dense.Times) != slots-13 {
		t.Errorf("%d to come, %d shown", dense.Coming, len(dense.Times))
	}
}
