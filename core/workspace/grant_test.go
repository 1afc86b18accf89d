package workspace_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestALiveHarnessPicksUpAGrantAndLosesItAgain(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	web, unplugged := filepath.Join(bed.User, "café"), filepath.Join(bed.User, "unplugged")
	bed.Write(web, "index.html", "")
	bed.Write(unplugged, "index.html", "")
	thread := bed.NewThread("claude", wire.ModeEdits)
	thread.Ask("!say before")

	bed.Run("grant", "add", thread.ID, web, unplugged)
	if err := os.RemoveAll(unplugged); err != nil {
		t.Fatal(err)
	}
	thread.Ask("!write " + web + "/granted yes")
	requests := bed.Model.Requests()
	if _, err := os.Stat(web + "/granted"); err != nil || len(bed.Running("--add-dir")) == 0 {
		t.Errorf("the harness was not given the folder: %v", err)
	}
	if !slices.ContainsFunc(requests, func(r testbed.Request) bool {
		return len(r.Prompts()) == 2 && strings.Contains(r.Prompts()[0], "before")
	}) {
		t.Error("the harness lost its session")
	}

	bed.Run("grant", "rm", thread.ID, web, unplugged)
	prompt := thread.Send("!write " + web + "/revoked yes")
	thread.Answer(wire.AnswerDeny)
	thread.Finish(prompt)
	if _, err := os.Stat(web + "/revoked"); err == nil || len(bed.Running("--add-dir")) > 0 {
		t.Error("the harness kept the folder")
	}
}

func TestGrantsWaitForTheTurnToEnd(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("demo", wire.ModeEdits)
	thread.Send("!say working", "!hang")
	thread.Streaming()
	if _, err := bed.Output(t.Context(), "grant", "add", thread.ID, bed.User); err == nil || !strings.Contains(err.Error(), "in the middle of a turn") {
		t.Errorf("granted during a turn: %v", err)
	}
	bed.Run("thread", "stop", thread.ID)
	bed.Run("grant", "add", thread.ID, bed.User)
}

func TestAPrivateFolderOutlivesAThreadWhoseForkHasOtherGrants(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	var first, fork wire.Thread
	bed.JSON(&first, "thread", "new", "--harness", "demo")
	bed.Drive(first).Ask("!write notes.txt kept")
	bed.JSON(&fork, "thread", "fork", first.ID)
	bed.Run("grant", "add", fork.ID, bed.Dir)
	bed.Run("thread", "delete", first.ID, "--force")
	if _, err := os.Stat(filepath.Join(fork.Dir, "notes.txt")); err != nil {
		t.Error(err)
	}
}
