package conversation_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

// script makes an executable. A shell writes it, so that no forking test holds it open.
func script(t *testing.T, bed *testbed.Bed, body string) string {
	t.Helper()
	path := filepath.Join(bed.User, "fake-harness")
	if err := exec.Command("sh", "-c", `printf '#!/bin/sh\n%s\n' "$1" >"$2" && chmod 700 "$2"`, "sh", body, path).Run(); err != nil {
		t.Fatal(err)
	}
	return path
}

func killHolders(bed *testbed.Bed) {
	for _, holder := range bed.Running(" holder ") {
		holder.Signal(syscall.SIGKILL)
	}
}

func TestAnIdleHarnessIsParkedAndResumesItsSession(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Configure(`park_after = "1s"`)
	thread := bed.NewThread("claude", wire.ModeEdits)
	thread.Ask("the word is heron")
	thread.Parked()
	expect(t, "holders", len(bed.Running(" holder ")), 0)

	thread.Ask("what was the word")
	requests := bed.Model.Requests()
	expect(t, "the model's history", strings.Join(requests[len(requests)-1].Prompts(), "|"), "the word is heron|what was the word")
	turns := thread.Log(wire.KindTurn)
	if first, second := turns[0].Usage.USD, turns[1].Usage.USD; first <= 0 || second > 1.5*first {
		t.Fatalf("two like turns cost %v and %v", first, second)
	}

	thread.Parked()
	transcripts, _ := filepath.Glob(filepath.Join(bed.User, ".claude", "projects", "*", "*.jsonl"))
	expect(t, "sessions", len(transcripts), 1)
	expect(t, "removing the session", os.Remove(transcripts[0]), nil)
	expect(t, "reply", thread.Ask("!say afresh"), "afresh")
	mentions(t, thread.Log(wire.KindHandoff)[0].Text, "no longer has")
	requests = bed.Model.Requests()
	mentions(t, requests[len(requests)-1].Prompt(), "the word is heron")
}

func TestAHarnessWithALiveCommandIsNotParked(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Configure(`park_after = "1s"`)
	serving, idle := bed.NewThread("demo", wire.ModeFull), bed.NewThread("demo", wire.ModeFull)
	serving.Ask("!run " + testbed.Detach + " sleep 7004 >/dev/null 2>&1 &")
	// The other thread's two parkings are the clock.
	for range 2 {
		idle.Ask("!say hi")
		idle.Parked()
	}
	expect(t, "parked", serving.Now().Conversations[0].Parked, false)
	bed.Running("sleep 7004")[0].Signal(syscall.SIGKILL)
	serving.Parked()
}

func TestWakingStartsTheHarnessWithoutAPrompt(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeEdits)
	testbed.Call(bed, wire.WakeThread, thread.Target)
	awake := thread.Until("waking", func(e wire.Event) bool { return e.Thread != nil && !e.Thread.Conversations[0].Parked })
	expect(t, "state", awake.Thread.State, wire.Idle)
	expect(t, "log", kinds(thread.Log()), "")
}

func TestAHarnessThatDiesSaysWhy(t *testing.T) {
	_, thread := demoThread(t, wire.ModeEdits)
	died := thread.Finish(thread.Send("!say so far", "!exit 3 out of cheese"))
	expect(t, "outcome", died.Outcome, wire.TurnFailed)
	mentions(t, died.Reason, "status 3", "out of cheese")
	expect(t, "reply", died.Reply, "so far")
	expect(t, "next reply", thread.Ask("!say back"), "back")
}

func TestAHarnessThatCannotStartSaysWhyAndKeepsThePrompt(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	thread := bed.NewThread("claude", wire.ModeEdits)
	link, moved := filepath.Join(bed.User, ".local", "bin", "claude"), filepath.Join(bed.User, "moved")
	fails := func(parts ...string) wire.Prompt {
		t.Helper()
		done := thread.Finish(thread.Send("!say at last"))
		expect(t, "outcome", done.Outcome, wire.TurnFailed)
		mentions(t, done.Reason, parts...)
		return done
	}

	expect(t, "hiding the harness", os.Rename(link, moved), nil)
	fails("npm install")
	expect(t, "putting it back", os.Rename(moved, link), nil)

	bed.Configure("[harness.claude]\ncommand = \"" + script(t, bed, "echo unknown option >&2; exit 2") + "\"\n")
	fails("status 2", "unknown option")
	bed.Configure("")

	expect(t, "hiding the folder", os.Rename(bed.Dir, moved), nil)
	last := fails(bed.Dir, "does not exist")
	expect(t, "putting it back", os.Rename(moved, bed.Dir), nil)

	expect(t, "reply", thread.Finish(testbed.Call(bed, wire.ResumePrompt, wire.ByID{ID: last.ID})).Reply, "at last")
}

func TestASignedOutHarnessSaysHowToSignIn(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	claude, err := testbed.Claude()
	expect(t, "finding Claude Code", err, nil)
	bed.Configure("[harness.claude]\ncommand = \"" + script(t, bed, `unset ANTHROPIC_API_KEY; exec "`+claude+`" "$@"`) + "\"\n")
	thread := bed.NewThread("claude", wire.ModeEdits)
	found := testbed.Call(bed, wire.ListHarnesses, wire.None{})
	expect(t, "fix", found[0].Fix, "claude auth login")
	mentions(t, thread.Finish(thread.Send("hello")).Reason, "not signed in", "claude auth login")

	thread.Parked()
	bed.Configure("")
	expect(t, "reply", thread.Ask("!say in"), "in")
}

func TestAfterARebootATurnIsInterruptedWithWhatItHadSaid(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeEdits)
	idle := bed.NewThread("demo", wire.ModeEdits)
	idle.Ask("!say warm")
	prompt := thread.Send("!say so", "!hang")
	queued := thread.Send("!say queued")
	thread.Streaming()
	testbed.Call(bed, wire.AddSchedule, wire.NewSchedule{Destination: wire.Destination{Thread: idle.ID}, Callback: wire.Callback{When: "in 1s", Prompt: "!say due"}})
	bed.Kill()
	killHolders(bed)
	for _, process := range bed.Processes() {
		process.Signal(syscall.SIGKILL)
	}

	cut := thread.Finish(prompt)
	expect(t, "outcome", cut.Outcome, wire.TurnInterrupted)
	expect(t, "reply", cut.Reply, "so")
	expect(t, "partial", thread.Log(wire.KindReply)[0].Partial, true)
	expect(t, "the queue goes on", thread.Finish(queued).Reply, "queued")
	done := idle.Until("the callback", func(e wire.Event) bool { return e.Schedule != nil && e.Schedule.State == wire.ScheduleDone })
	expect(t, "callback", done.Schedule.Outcome, wire.TurnCompleted)
}

func TestAKilledHoldersProcessesAreReaped(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeFull)
	prompt := thread.Send("!run " + testbed.Detach + " sleep 7005 & sleep 7006")
	bed.Await("the commands", func() bool { return bed.Sleeping("7005") && bed.Sleeping("7006") })
	killHolders(bed)
	expect(t, "outcome", thread.Finish(prompt).Outcome, wire.TurnInterrupted)
	expect(t, "commands left", len(bed.Running("sleep 700")), 0)
}

func TestArchiveAndDeleteLeaveNothingRunning(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeFull)
	ref := wire.ThreadRef{Thread: thread.ID}
	start := func() wire.Prompt {
		thread.Ask("!run (" + testbed.Detach + " sh -c 'trap \"\" TERM; sleep 7007 & wait' >/dev/null 2>&1 &)")
		testbed.Call(bed, wire.OpenTerminal, wire.NewTerminal{ThreadRef: ref, Command: []string{"sleep", "7008"}})
		thread.Send("!run sh -c 'exec sleep 7009'")
		bed.Await("the commands", func() bool { return bed.Sleeping("7007") && bed.Sleeping("7009") })
		return thread.Send("!say queued")
	}
	onlyTheDaemon := func() {
		t.Helper()
		left := slices.DeleteFunc(bed.Processes(), func(p testbed.Process) bool { return slices.Contains(p.Args, "daemon") })
		if len(left) > 0 {
			t.Fatalf("still running: %v", left)
		}
	}

	queued := start()
	testbed.Call(bed, wire.ArchiveThread, ref)
	onlyTheDaemon()
	expect(t, "the queued prompt", thread.Finish(queued).Outcome, wire.TurnStopped)
	expect(t, "it stays in the log", thread.Log(wire.KindPrompt)[2].Delivery, wire.Undelivered)
	refused(t, bed, wire.SendPrompt, wire.NewPrompt{Target: thread.Target, Text: "hi"}, wire.Conflict, "restore")

	testbed.Call(bed, wire.RestoreThread, ref)
	start()
	testbed.Call(bed, wire.DeleteThread, wire.ThreadDeletion{ThreadRef: ref})
	onlyTheDaemon()
	refused(t, bed, wire.GetThread, ref, wire.NotFound)
	_, err := os.Stat(bed.Dir)
	expect(t, "the project's folder", err, nil)
}
