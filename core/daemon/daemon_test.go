package daemon_test

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func status(bed *testbed.Bed) wire.Status { return testbed.Persist(bed, wire.GetStatus, wire.None{}) }

func failsWith(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got %v, want an error that mentions %q", err, part)
		}
	}
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRacingClientsStartOneDaemon(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	var racers sync.WaitGroup
	for range 20 {
		racers.Go(func() {
			if _, err := bed.Output(t.Context(), "thread", "new", "--harness", "demo"); err != nil {
				t.Error(err)
			}
		})
	}
	racers.Wait()
	log, err := os.ReadFile(bed.Home.Log())
	ok(t, err)
	if starts, threads := strings.Count(string(log), "started"), len(testbed.Call(bed, wire.ListThreads, wire.ThreadFilter{})); starts != 1 || threads != 20 {
		t.Fatalf("%d starts, %d threads", starts, threads)
	}
	_, err = bed.Output(t.Context(), "daemon", "run")
	failsWith(t, err, "already running")
	if info, err := os.Stat(string(bed.Home)); err != nil || info.Mode().Perm() != 0o700 {
		t.Fatalf("the data folder: %v, %v", info, err)
	}
}

func TestRestartKeepsAgentsAndStopEndsThem(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("demo", wire.ModeEdits)
	before, prompt := status(bed), thread.Send("!run touch it", "!say done")
	thread.Approval()
	bed.Run("daemon", "restart")
	if after := status(bed); after.PID == before.PID || after.URL != before.URL || after.Working != 1 {
		t.Fatalf("%+v, then %+v", before, after)
	}
	thread.Answer(wire.AnswerAllow)
	if done := thread.Finish(prompt); done.Reply != "done" {
		t.Fatalf("%+v", done)
	}

	cut, queued := thread.Send("!say half", "!hang"), thread.Send("!say queued")
	thread.Streaming()
	bed.Run("daemon", "stop")
	bed.Await("every process to end", func() bool { return len(bed.Processes()) == 0 })
	if err := bed.Client.Reconnect(t.Context()); !errors.Is(err, client.ErrStopped) {
		t.Fatalf("reconnecting after a stop: %v", err)
	}
	bed.Start()
	if cut, queued = thread.Finish(cut), thread.Finish(queued); cut.Outcome != wire.TurnInterrupted || cut.Reply != "half" || queued.Reply != "queued" {
		t.Fatalf("%+v, %+v", cut, queued)
	}
}

func TestAgentsGetTheCallersEnvironmentOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	ok(t, bed.Setenv("ONE_SHELLS_KEY=set"))
	sees := func() string {
		thread := bed.NewThread("demo", wire.ModeFull)
		thread.Ask("!run echo ${ONE_SHELLS_KEY:-unset}")
		return strings.TrimSpace(thread.Log(wire.KindTool)[0].Tool.Output)
	}
	bed.Start()
	plain := sees()
	bed.Run("daemon", "stop")
	bed.Run("daemon", "start", "--inherit-env")
	bed.Run("daemon", "restart")
	if inherited := sees(); plain != "unset" || inherited != "set" {
		t.Fatalf("%s, then %s", plain, inherited)
	}
}

func TestAPortInUse(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	ok(t, err)
	_, port, _ := net.SplitHostPort(taken.Addr().String())
	_, err = bed.Output(t.Context(), "daemon", "start", "--port", port)
	failsWith(t, err, port, "in use", "--port")
	ok(t, taken.Close())

	bed.Start()
	remembered := status(bed).URL
	bed.Run("daemon", "stop")
	taken, err = net.Listen("tcp", strings.TrimPrefix(remembered, "http://"))
	ok(t, err)
	bed.Start()
	if got := status(bed); got.URL == remembered || len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], "in use") {
		t.Fatalf("%+v", got)
	}
	ok(t, taken.Close())
	bed.Run("daemon", "restart")
	if got := status(bed).URL; got != remembered {
		t.Fatalf("%s, want %s", got, remembered)
	}
}

func TestADataFolderTooLongForASocket(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	ok(t, bed.Setenv("OSMIA_HOME="+filepath.Join(bed.User, strings.Repeat("löng name ", 15))))
	bed.Run("thread", "new", "--harness", "demo", "--title", "far")
	if reply := bed.Run("send", "far", "!callback in 1 hour | x\n!say reached", "--wait"); !strings.Contains(reply, "reached") || !strings.Contains(bed.Run("schedule", "list"), "far") {
		t.Fatal(reply)
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	ok(t, os.Mkdir(string(bed.Home), 0o700))
	if said, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=16m", "osmia", string(bed.Home)).CombinedOutput(); err != nil {
		t.Skipf("a small disk needs root on Linux: %s", said)
	}
	defer func() {
		bed.Run("daemon", "stop")
		ok(t, exec.Command("umount", "--lazy", string(bed.Home)).Run())
	}()
	thread := bed.NewThread("demo", wire.ModeFull)
	// The agent talks only once the disk is full.
	prompt := thread.Send("!run touch waiting; until [ -e go ]; do sleep 0.01; done", "!big 20000", "!count 3000")
	queued := thread.Send("!say queued")
	bed.Await("the command", func() bool { _, err := os.Stat(filepath.Join(bed.Dir, "waiting")); return err == nil })
	filler := bed.Home.Work("filler")
	failsWith(t, os.WriteFile(filler, make([]byte, 16<<20), 0o600), "no space")
	ok(t, os.WriteFile(filepath.Join(bed.Dir, "go"), nil, 0o600))

	_, err := client.Call(t.Context(), bed.Client, wire.SendPrompt, wire.NewPrompt{Target: thread.Target, Text: strings.Repeat("x", 100<<10)})
	failsWith(t, err, "is full", "free some space")
	bed.Await("a warning", func() bool { return strings.Contains(strings.Join(status(bed).Warnings, " "), "is full") })

	ok(t, os.Remove(filler))
	if done := thread.Finish(prompt); done.Outcome != wire.TurnCompleted || done.Reply != testbed.Counted(3000) || thread.Finish(queued).Reply != "queued" {
		t.Fatalf("%s: %s", done.Outcome, done.Reason)
	}
	if received, tools, warnings := bed.Recorded(), thread.Log(wire.KindTool), status(bed).Warnings; len(received) != 2 || len(tools) != 2 || len(warnings) != 0 {
		t.Fatalf("%d prompts, %d tools, %q", len(received), len(tools), warnings)
	}
}
