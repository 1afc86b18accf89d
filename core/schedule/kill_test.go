package schedule_test

import (
	"testing"
	"time"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestARepeatingScheduleAccountsForEverySecondThroughKills(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("demo", wire.ModeEdits)
	ref := wire.ByID{ID: add(bed, thread, "every second", "!count 20 10").ID}
	// The daemon dies as a run is queued, as it streams, and as it ends.
	for _, kind := range []wire.Kind{wire.KindPrompt, wire.KindReply, wire.KindTurn} {
		thread.Mark()
		thread.Until("a run", func(e wire.Event) bool { return e.Item != nil && e.Item.Kind == kind })
		bed.Kill()
	}
	testbed.Persist(bed, wire.PauseSchedule, ref)
	var first, last time.Time
	completed, accounted := 0, 0
	for _, run := range testbed.Call(bed, wire.ListRuns, wire.RunQuery{ByID: ref}) {
		if run = testbed.Call(bed, wire.AwaitRun, wire.ByID{ID: run.ID}); run.Outcome == wire.TurnCompleted {
			completed++
		} else if run.Outcome != wire.RunSkipped {
			t.Errorf("a run ended as %s: %s", run.Outcome, run.Reason)
		}
		if first, accounted = run.Due, accounted+run.Count; last.IsZero() {
			last = run.Due.Add(time.Duration(run.Count-1) * time.Second)
		}
	}
	if seconds := int(last.Sub(first)/time.Second) + 1; accounted != seconds || completed == 0 || len(bed.Recorded()) != completed {
		t.Errorf("%d seconds have %d entries; %d runs completed, and the agent got %d", seconds, accounted, completed, len(bed.Recorded()))
	}
}
