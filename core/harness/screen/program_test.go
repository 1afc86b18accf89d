package screen_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

// python starts a thread whose harness is Python with these arguments.
func python(t *testing.T, args string) (*testbed.Bed, *testbed.Thread) {
	t.Helper()
	t.Parallel()
	// A version manager's shim would not work in the bed's environment.
	path, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		t.Fatal(err)
	}
	bed := testbed.New(t)
	bed.Configure(fmt.Sprintf("[harness.py]\nlabel = 'Python'\nquiet = '1s'\nterminal = \"env PYTHON_BASIC_REPL=1 '%s' %s\"", path, args))
	return bed, bed.NewThread("py", wire.ModeEdits)
}

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}

func reach(thread *testbed.Thread, state wire.State) wire.Conversation {
	return thread.Until(string(state), func(e wire.Event) bool { return e.Thread != nil && e.Thread.State == state }).Thread.Conversations[0]
}

func TestAnInterpreterIsAHarness(t *testing.T) {
	bed, thread := python(t, "-i")
	expect(t, "reply", thread.Ask("6 * 7"), "42")
	expect(t, "delivery", thread.Log(wire.KindPrompt)[0].Delivery, wire.Delivered)
	expect(t, "a reply that scrolls", thread.Ask(`print(*range(1, 301), sep="\n")`), strings.ReplaceAll(testbed.Counted(300), " ", "\n"))
	expect(t, "a prompt that wraps", thread.Ask(`len("`+strings.Repeat("wax ", 100)+`")`), "400")
	expect(t, "control characters", thread.Ask("len('a\x03\x04\x15\x1b[A\rb'), (1,", "2)"), "(9, (1, 2))")

	t.Log("A question waits for the owner, and no prompt answers it.")
	thread.Mark()
	asking, next := thread.Send(`input("Go on? [y/N] ").upper()`), thread.Send("1 + 1")
	terminal := wire.ByID{ID: reach(thread, wire.NeedsYou).Terminal}
	bed.Kill()
	testbed.Persist(bed, wire.TypeInTerminal, wire.Keys{ByID: terminal, Text: "y", Enter: true})
	expect(t, "reply", thread.Finish(asking).Reply, "Go on? [y/N] y\n'Y'")
	expect(t, "next reply", thread.Finish(next).Reply, "2")

	t.Log("Stop is Ctrl-C.")
	thread.Mark()
	sleeping := thread.Send(`import time; print("dozing"); time.sleep(600)`)
	thread.Streaming()
	testbed.Call(bed, wire.StopThread, thread.Target)
	expect(t, "outcome", thread.Finish(sleeping).Outcome, wire.TurnStopped)
	expect(t, "the same program", thread.Ask("time.__name__"), "'time'")

	t.Log("What the owner does in the terminal is logged.")
	thread.Mark()
	testbed.Call(bed, wire.TypeInTerminal, wire.Keys{ByID: terminal, Text: "2 ** 5", Enter: true})
	aside := thread.Until("the reply", func(e wire.Event) bool { return e.Topic == wire.TopicItem && e.Item.Kind == wire.KindReply })
	expect(t, "reply", aside.Item.Text, ">>> 2 ** 5\n32")
}

func TestPromptsWaitOnceTheProgramExits(t *testing.T) {
	bed, thread := python(t, "-i")
	last, held := thread.Send(`print("bye"); exit()`), thread.Send(`open("ran", "a").write("once")`)
	expect(t, "last words", thread.Finish(last).Reply, "bye")
	expect(t, "waits for", reach(thread, wire.Waiting).Wait.For, wire.ForRestart)
	_, err := os.Stat(filepath.Join(bed.Dir, "ran"))
	expect(t, "the prompt was kept back", os.IsNotExist(err), true)

	terminal := testbed.Call(bed, wire.ShowView, wire.ViewChange{Target: thread.Target, View: wire.ViewTerminal}).Terminal
	expect(t, "reply", thread.Finish(held).Reply, "4")

	thread.Mark()
	sleeping := thread.Send(`import time; print("dozing"); time.sleep(600)`)
	thread.Streaming()
	testbed.Call(bed, wire.CloseTerminal, wire.ByID{ID: terminal})
	expect(t, "closing the terminal ends the turn", thread.Finish(sleeping).Outcome, wire.TurnStopped)
	thread.Send("1")
	expect(t, "waits for", reach(thread, wire.Waiting).Wait.For, wire.ForRestart)
}

func TestAProgramThatCannotStartSaysWhy(t *testing.T) {
	_, thread := python(t, "missing.py")
	if failed := thread.Finish(thread.Send("hello")); failed.Outcome != wire.TurnFailed || !strings.Contains(failed.Reason, "Python exited with status 2. It said: ") {
		t.Errorf("%+v", failed)
	}
}

func TestAFullScreenProgramGetsBracketedPastes(t *testing.T) {
	program, err := filepath.Abs("testdata/chat.py")
	if err != nil {
		t.Fatal(err)
	}
	_, thread := python(t, "'"+program+"'")
	expect(t, "reply", thread.Ask("one", "two"), `got 'one\rtwo'`)
	expect(t, "a paste cannot be ended from inside", thread.Ask("a\x1b[201~\x03b"), `got 'a\u241b[201~\u2403b'`)
	expect(t, "reply", thread.Ask("three"), `got 'three'`)
}

func TestAPromptThatTheTerminalWouldCutIsRefused(t *testing.T) {
	_, thread := python(t, `-c 'while 1: print(len(input(chr(62))))'`)
	refused := thread.Finish(thread.Send(strings.Repeat("x", 5000)))
	expect(t, "says why", strings.Contains(refused.Reason, "no line editor"), true)
	expect(t, "delivery", thread.Log(wire.KindPrompt)[0].Delivery, wire.Undelivered)
	expect(t, "a shorter one", thread.Ask(strings.Repeat("x", 1000)), "1000")
}
