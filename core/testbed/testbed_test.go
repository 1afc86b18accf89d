package testbed_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestTheModelDrivesTheRealClaudeCode(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Model.On("notes", "!fail the shorter phrase matched")
	bed.Model.On("take notes", "!think Where to?", "!write notes.txt a bee", "!read notes.txt", "!say Copying.",
		"!run cp notes.txt copy.txt", "!callback in 30 minutes | look again", "!say Noted.", "!count 3")
	bed.Run("thread", "new", "--dir", ".", "--title", "t", "--permissions", "full")

	if got := bed.Run("send", "t", "Please take notes", "--wait"); got != "Noted.\n\n1 2 3\n" {
		t.Errorf("the reply is %q", got)
	}
	if copied, err := os.ReadFile(filepath.Join(bed.Dir, "copy.txt")); string(copied) != "a bee" {
		t.Errorf("the copy holds %q, %v", copied, err)
	}
	if schedules := testbed.Call(bed, wire.ListSchedules, wire.ScheduleQuery{}).Schedules; len(schedules) != 1 || schedules[0].Prompt != "look again" {
		t.Errorf("the schedules are %+v", schedules)
	}
	if _, err := bed.Output(t.Context(), "send", "t", "!fail out of cheese", "--wait"); err == nil || !strings.Contains(err.Error(), "out of cheese") {
		t.Errorf("!fail gave %v", err)
	}
	if got := bed.Run("send", "t", "Hello", "--wait"); got != testbed.DefaultReply+"\n" {
		t.Errorf("the reply is %q", got)
	}
	requests := bed.Model.Requests()
	if last := requests[len(requests)-1]; last.Prompt() != "Hello" || !slices.Contains(last.Prompts(), "Please take notes") {
		t.Errorf("the last request's prompts are %q", last.Prompts())
	}
}

func TestNothingOfTheCallersEnvironmentGetsIn(t *testing.T) {
	t.Setenv("OSMIA_LEAK", "1")
	bed := testbed.New(t)
	if err := bed.Client.Start(t.Context(), client.StartOptions{InheritEnv: true}); err != nil {
		t.Fatal(err)
	}
	bed.Run("thread", "new", "--harness", "demo", "--title", "t", "--permissions", "full")
	bed.Run("send", "t", `!run echo "[$OSMIA_LEAK$HOME]"`, "--wait")
	if log := bed.Run("log", "t"); !strings.Contains(log, "["+bed.User+"]") {
		t.Errorf("the log is\n%s", log)
	}
}

func TestALeftoverProcessIsKilledAndReported(t *testing.T) {
	t.Parallel()
	profile, err := testbed.NewProfile()
	if err != nil {
		t.Fatal(err)
	}
	leftover := exec.CommandContext(t.Context(), "sleep", "1000")
	leftover.Env = profile.Env
	if err := leftover.Start(); err != nil {
		t.Error(err)
	}
	if err := profile.Close(); err == nil || !strings.Contains(err.Error(), "left running: sleep 1000") {
		t.Fatalf("Close gave %v", err)
	}
	if err := leftover.Wait(); err == nil {
		t.Error("the leftover ended by itself")
	}
}
