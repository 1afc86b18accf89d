package schedule_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func add(bed *testbed.Bed, thread *testbed.Thread, when, prompt string) wire.Schedule {
	return testbed.Call(bed, wire.AddSchedule, wire.NewSchedule{Destination: into(thread), Callback: wire.Callback{When: when, Prompt: prompt}})
}

func into(thread *testbed.Thread) wire.Destination { return wire.Destination{Thread: thread.ID} }

// daily adds a schedule that will not come due during a test.
func daily(bed *testbed.Bed, to wire.Destination, prompt string, check *wire.RunCheck) wire.ByID {
	request := wire.NewSchedule{Destination: to, Callback: wire.Callback{When: "every 24 hours", Prompt: prompt}, Check: check}
	return wire.ByID{ID: testbed.Call(bed, wire.AddSchedule, request).ID}
}

func runOnce(bed *testbed.Bed, id wire.ByID) wire.ScheduleRun {
	return testbed.Call(bed, wire.AwaitRun, wire.ByID{ID: testbed.Call(bed, wire.RunSchedule, wire.RunRequest{ByID: id}).ID})
}

func refused[In, Out any](t *testing.T, bed *testbed.Bed, op wire.Op[In, Out], in In, says string) {
	t.Helper()
	if _, err := client.Call(t.Context(), bed.Client, op, in); err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("%s: got %v, want %q", op.Name, err, says)
	}
}

func reach(thread *testbed.Thread, id string, state wire.ScheduleState) wire.Schedule {
	return *thread.Until("a schedule to be "+string(state), func(e wire.Event) bool {
		return e.Schedule != nil && e.ID == id && e.Schedule.State == state
	}).Schedule
}

func TestClaudeCodeSchedulesItsOwnCallbackWithNoConfirmation(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("claude", wire.ModeAsk)
	thread.Ask("!callback whenever | x", "!callback in 1 second | !say called back")
	if tools := thread.Log(wire.KindTool); !tools[0].Tool.Failed || tools[1].Tool.Failed {
		t.Fatalf("tools: %+v, %+v", tools[0].Tool, tools[1].Tool)
	}
	done := reach(thread, thread.Log(wire.KindSchedule)[0].Schedule, wire.ScheduleDone)
	if done.Outcome != wire.TurnCompleted || done.Started.Before(*done.Due) {
		t.Fatalf("%+v", done)
	}
	if log := thread.Log(wire.KindPrompt, wire.KindReply); log[2].Origin != wire.FromSchedule || log[3].Text != "called back" {
		t.Fatalf("%+v", log)
	}
	for _, tool := range bed.Model.Requests()[0].Tools {
		if slices.Contains([]string{"CronCreate", "ScheduleWakeup"}, tool.Name) {
			t.Errorf("the model is offered %s, whose timers die with the process", tool.Name)
		}
	}
}

func TestACallbackWaitsWhileTheThreadIsBusyAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("demo", wire.ModeEdits)
	thread.Send("!say busy", "!hang")
	thread.Streaming()
	never, dropped, kept := add(bed, thread, "in 1 hour", "!say never"), add(bed, thread, "in 0.01s", "!say dropped"), add(bed, thread, "in 0.02s", "!say kept")
	reach(thread, kept.ID, wire.ScheduleQueued)
	for _, id := range []string{never.ID, dropped.ID, dropped.ID} {
		if got := testbed.Call(bed, wire.CancelSchedule, wire.ByID{ID: id}); got.State != wire.ScheduleCancelled || got.Next != nil {
			t.Fatalf("%+v", got)
		}
	}
	testbed.Call(bed, wire.StopThread, thread.Target)
	reach(thread, kept.ID, wire.ScheduleDone)
	if got := bed.Recorded()[1:]; !slices.Equal(got, []string{"!say kept"}) {
		t.Fatalf("the agent got %q", got)
	}
}

func TestACallbackThatCameDueWhileStoppedFiresLate(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("demo", wire.ModeEdits)
	schedule := add(bed, thread, "in 1 second", "!say late")
	bed.Run("daemon", "stop")
	bed.Await("the time to pass", func() bool { return time.Now().After(*schedule.Due) })
	bed.Start()
	reach(thread, schedule.ID, wire.ScheduleDone)
	if fired := thread.Log(wire.KindPrompt); len(fired) != 1 {
		t.Fatalf("fired %d times", len(fired))
	}
}

func TestArchivingPausesUntilTheOwnerResumes(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("demo", wire.ModeEdits)
	id, ref := wire.ByID{ID: add(bed, thread, "in 1 hour", "later").ID}, wire.ThreadRef{Thread: thread.ID}
	testbed.Call(bed, wire.ArchiveThread, ref)
	if _, err := client.Call(t.Context(), bed.Client, wire.ResumeSchedule, id); !wire.Is(err, wire.Conflict) {
		t.Fatalf("resuming in an archived thread: %v", err)
	}
	testbed.Call(bed, wire.RestoreThread, ref)
	if !testbed.Call(bed, wire.GetSchedule, id).Paused || testbed.Call(bed, wire.ResumeSchedule, id).State != wire.SchedulePending {
		t.Fatal("it should stay paused until resumed")
	}
}
