package schedule_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestEachRunGetsItsOwnWorktree(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Start()
	repo := filepath.Join(bed.Dir, "repo")
	bed.Write(repo, "README", "hello")
	template := wire.ThreadTemplate{Dir: repo, Worktree: true, Harness: "demo", Permissions: wire.ModeFull}
	request := wire.NewSchedule{Destination: wire.Destination{NewThread: &template}, Callback: wire.Callback{When: "in 1h", Prompt: "x"}}
	refused(t, bed, wire.AddSchedule, request, "git repository")
	bed.Commit(repo)

	id := daily(bed, request.Destination, "!write note.txt hi", &wire.RunCheck{Command: "test -f note.txt"})
	first, second := runOnce(bed, id), runOnce(bed, id)
	thread := testbed.Call(bed, wire.GetThread, wire.ThreadRef{Thread: second.Thread})
	if first.Thread == second.Thread || second.Outcome != wire.TurnCompleted || thread.Worktree == nil || thread.Conversations[0].Permissions != wire.ModeFull {
		t.Fatalf("%+v, %+v", second, thread)
	}

	bed.Commit(repo, ".osmia.json", `{"scripts": {"setup": "exit 4"}}`)
	if run := runOnce(bed, id); run.Outcome != wire.TurnFailed || !strings.Contains(run.Reason, "status 4") {
		t.Fatalf("with a setup that fails: %+v", run)
	}
	if err := os.Rename(repo, repo+".moved"); err != nil {
		t.Fatal(err)
	}
	run, items := runOnce(bed, id), testbed.Call(bed, wire.ListInbox, wire.None{})
	if run.Outcome != wire.TurnFailed || len(items) != 2 || items[1].Thread != "" || items[1].Schedule != id.ID {
		t.Fatalf("with its folder gone: %+v, %+v", run, items)
	}
	testbed.Call(bed, wire.AnswerInbox, wire.InboxAnswer{ByID: wire.ByID{ID: items[1].ID}, Answer: wire.AnswerDismiss})
}

func TestAScheduleWhoseTargetIsGoneSaysWhereItRan(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	home, doomed := bed.NewThread("demo", wire.ModeEdits), bed.NewThread("demo", wire.ModeEdits)
	tab := testbed.Call(bed, wire.AddTab, wire.NewTab{ThreadRef: wire.ThreadRef{Thread: home.ID}, Setup: wire.Setup{Harness: "demo"}, Title: "Review"})
	project := testbed.Call(bed, wire.AddProject, wire.NewProject{Name: "Shop", Folders: []string{}})
	schedules := map[string]wire.ByID{
		"A thread · Review":    daily(bed, wire.Destination{Thread: home.ID, Tab: tab.ID}, "!hang", nil),
		"A thread":             daily(bed, into(doomed), "!hang", nil),
		"A new thread in Shop": daily(bed, wire.Destination{NewThread: &wire.ThreadTemplate{Project: "Shop", Harness: "demo"}}, "!hang", nil),
	}
	cut := testbed.Call(bed, wire.RunSchedule, wire.RunRequest{ByID: schedules["A thread · Review"]})
	testbed.Call(bed, wire.CloseTab, wire.Target{Thread: home.ID, Tab: tab.ID})
	testbed.Call(bed, wire.DeleteThread, wire.ThreadDeletion{ThreadRef: wire.ThreadRef{Thread: doomed.ID}})
	testbed.Call(bed, wire.RemoveProject, wire.ProjectRef{Project: project.ID})
	if run := testbed.Call(bed, wire.AwaitRun, wire.ByID{ID: cut.ID}); run.Outcome != wire.TurnStopped || run.Thread != "" {
		t.Errorf("the run in the closed tab: %+v", run)
	}
	for target, id := range schedules {
		if got := testbed.Call(bed, wire.GetSchedule, id); !got.Paused || got.Target != target || got.Unavailable != "gone" || got.Reason == "" || got.Next != nil {
			t.Errorf("%s: %+v", target, got)
		}
		refused(t, bed, wire.ResumeSchedule, id, "is gone")
		refused(t, bed, wire.RunSchedule, wire.RunRequest{ByID: id}, "is gone")
		testbed.Call(bed, wire.CancelSchedule, id)
		undone := testbed.Call(bed, wire.ResumeSchedule, id)
		moved := testbed.Call(bed, wire.EditSchedule, wire.ScheduleEdit{ByID: id, Destination: into(home)})
		if !undone.Paused || !moved.Paused || moved.Unavailable != "" || testbed.Call(bed, wire.ResumeSchedule, id).Next == nil {
			t.Errorf("%s: %+v", target, moved)
		}
	}
}

func TestAWaitingRunFollowsItsScheduleToANewTarget(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	busy, free := bed.NewThread("demo", wire.ModeEdits), bed.NewThread("demo", wire.ModeEdits)
	busy.Send("!say busy", "!hang")
	busy.Streaming()
	id := daily(bed, into(busy), "!say moved", nil)
	waiting := testbed.Call(bed, wire.RunSchedule, wire.RunRequest{ByID: id})
	testbed.Call(bed, wire.EditSchedule, wire.ScheduleEdit{ByID: id, Destination: into(free)})
	run := testbed.Call(bed, wire.AwaitRun, wire.ByID{ID: waiting.ID})
	if got := bed.Recorded(); run.Outcome != wire.TurnCompleted || run.Thread != free.ID || len(got) != 2 {
		t.Fatalf("%+v, and the agents got %q", run, got)
	}
}
