package conversation_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/client"
	"osmia/core/testbed"
	"osmia/core/wire"
)

func demoThread(t *testing.T, mode wire.Mode) (*testbed.Bed, *testbed.Thread) {
	t.Parallel()
	bed := testbed.New(t)
	return bed, bed.NewThread("demo", mode)
}

func kinds(items []wire.Item) string {
	var names []string
	for _, item := range items {
		names = append(names, string(item.Kind))
	}
	return strings.Join(names, " ")
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q does not mention %q", text, part)
		}
	}
}

func refused[In, Out any](t *testing.T, bed *testbed.Bed, op wire.Op[In, Out], in In, code wire.Code, parts ...string) {
	t.Helper()
	_, err := client.Call(t.Context(), bed.Client, op, in)
	if !wire.Is(err, code) {
		t.Fatalf("%s: got %v, want %s", op.Name, err, code)
	}
	mentions(t, err.Error(), parts...)
}

func contents(bed *testbed.Bed, name string) string {
	text, _ := os.ReadFile(filepath.Join(bed.Dir, name))
	return strings.TrimSpace(string(text))
}

func TestStopEndsTheTurnAndOnlyItsCommands(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeFull)
	thread.Ask("!run " + testbed.Detach + " sleep 7001 >/dev/null 2>&1 &")
	running := thread.Send("!run (" + testbed.Detach + " sleep 7002 >/dev/null 2>&1 &); sh -c 'exec sleep 7003'")
	queued := thread.Send("!say next")
	bed.Await("the commands", func() bool { return bed.Sleeping("7001") && bed.Sleeping("7002") && bed.Sleeping("7003") })

	testbed.Call(bed, wire.StopThread, thread.Target)
	expect(t, "the turn's commands run", bed.Sleeping("7002") || bed.Sleeping("7003"), false)
	expect(t, "the earlier server runs", bed.Sleeping("7001"), true)
	expect(t, "outcome", thread.Finish(running).Outcome, wire.TurnStopped)
	expect(t, "next reply", thread.Finish(queued).Reply, "next")
}

func TestStopBeforeTheHarnessHasStarted(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Configure("[harness.claude]\ncommand = \"" + script(t, bed, "exec sleep 7000") + "\"\n")
	thread := bed.NewThread("claude", wire.ModeEdits)
	prompt := thread.Send("hello")
	testbed.Call(bed, wire.StopThread, thread.Target)
	expect(t, "outcome", thread.Finish(prompt).Outcome, wire.TurnStopped)
	expect(t, "delivery", thread.Log()[0].Delivery, wire.Undelivered)
}

func TestHugeOutputShowsAPreviewAndOpensInFull(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeFull)
	const size = 30 << 20
	expect(t, "reply", thread.Ask("!big 31457280", "!garbage", "!say survived"), "survived")
	item := thread.Log(wire.KindTool)[0]
	expect(t, "size", item.Tool.Bytes, size)
	expect(t, "the preview is short", len(item.Tool.Output) < 20<<10, true)
	total := 0
	for query := (wire.OutputQuery{Seq: item.Seq}); ; {
		piece := testbed.Call(bed, wire.ReadOutput, query)
		total += len(piece.Text)
		if query.Offset = piece.Next; piece.Next == 0 {
			break
		}
	}
	expect(t, "bytes read", total, size)
	refused(t, bed, wire.ReadOutput, wire.OutputQuery{Seq: item.Seq + 1}, wire.NotFound)

	testbed.Call(bed, wire.DeleteThread, wire.ThreadDeletion{ThreadRef: wire.ThreadRef{Thread: thread.ID}})
	left, _ := filepath.Glob(bed.Home.State("outputs", "*"))
	expect(t, "outputs left", len(left), 0)
}

func TestTheLogPagesBackwards(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeFull)
	for _, word := range []string{"one", "two", "three"} {
		thread.Ask("!say " + word)
	}
	var all []wire.Item
	for query := (wire.LogQuery{Target: thread.Target, Limit: 4}); ; {
		page := testbed.Call(bed, wire.ReadLog, query)
		all, query.Before = append(page.Items, all...), page.Items[0].Seq
		if !page.More {
			break
		}
	}
	expect(t, "log", kinds(all), "prompt reply turn prompt reply turn prompt reply turn")
}
