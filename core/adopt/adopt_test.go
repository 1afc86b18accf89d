package adopt_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/client"
	"osmia/core/harness"
	"osmia/core/testbed"
	"osmia/core/wire"
)

const longTurns = 2000

func save(t *testing.T, bed *testbed.Bed, id string, turns, output int) string {
	path, err := bed.WriteTranscript(id, bed.Dir, turns, func(int) int { return output })
	ok(t, err)
	return path
}

func threads(bed *testbed.Bed, archived bool) []wire.Thread {
	return testbed.Call(bed, wire.ListThreads, wire.ThreadFilter{Archived: archived})
}

// midway starts a long import, and returns its thread once at least part of it is stored.
func midway(t *testing.T, bed *testbed.Bed, dir string) (partial wire.Thread) {
	_, err := bed.WriteTranscript("long", dir, longTurns, func(int) int { return 2000 })
	ok(t, err)
	bed.Start()
	testbed.Call(bed, wire.StartImport, wire.ImportOrder{Sessions: []string{"long"}})
	bed.Await("the first batch", func() bool {
		for _, partial = range append(threads(bed, true), threads(bed, false)...) {
			return len(bed.Drive(partial).Log()) > 0
		}
		return false
	})
	return partial
}

func TestAnImportThatACrashCutsShortEndsWholeAndOnce(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	partial := midway(t, bed, bed.Dir)
	bed.Kill()
	bed.Start()
	bed.Await("the import to go on by itself", func() bool { return testbed.Call(bed, wire.WatchImport, wire.None{}).Pending == 0 })

	expect(t, "the thread", sessions(bed, "long")[0].Thread, partial.ID)
	expect(t, "live and archived threads", []int{len(threads(bed, false)), len(threads(bed, true))}, []int{1, 0})
	var log []wire.Item
	bed.JSON(&log, "log", partial.ID, "--last", fmt.Sprint(10*longTurns))
	expect(t, "items", len(log), 4*longTurns+1)
	for turn := range longTurns {
		expect(t, "a prompt", log[4*turn].Text, fmt.Sprint("Run test ", turn))
	}
	thread := threads(bed, false)[0]
	if !thread.Created.Equal(testbed.TranscriptStart) || !thread.Active.Equal(log[len(log)-2].Time) {
		t.Fatalf("the thread's times are not the session's: %+v", thread)
	}
}

func TestAPartialThreadTakesNoPromptAndGoesWhenCancelled(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	partial := midway(t, bed, bed.Dir)
	_, restoring := client.Call(t.Context(), bed.Client, wire.RestoreThread, wire.ThreadRef{Thread: partial.ID})
	testbed.Call(bed, wire.CancelImports, wire.None{})
	if sessions(bed, "--list")[0].State == wire.ImportDone {
		t.Skip("the import ended before it could be cancelled")
	}
	if !wire.Is(restoring, wire.Conflict) {
		t.Fatalf("restoring it: %v", restoring)
	}
	bed.Await("the partial thread to go", func() bool { return len(threads(bed, true)) == 0 })
	expect(t, "the session", sessions(bed, "--list")[0].State, wire.ImportNew)
	expect(t, "threads", len(threads(bed, false)), 0)
}

func TestAPartialThreadThatCannotGoHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Write(midway(t, bed, filepath.Join(bed.Dir, "gone")).Dir, "notes", "mine")
	testbed.Call(bed, wire.CancelImports, wire.None{})
	save(t, bed, "next", 1, 2)
	testbed.Call(bed, wire.StartImport, wire.ImportOrder{Sessions: []string{"next"}})
	bed.Await("the next import", func() bool { return testbed.Call(bed, wire.WatchImport, wire.None{}).Pending == 0 })
	expect(t, "its state", sessions(bed, "next")[0].State, wire.ImportDone)
}

func TestASessionStillBeingWrittenIsImportedAsItStands(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	path := save(t, bed, "live", 1, 2)
	appendTo(t, path, `{"type":"user","uuid":"p","parentUuid":"live-4","message":{"content":"Next"}}`+"\n"+`{"type":"assistant","uuid":"r","parentUuid":"p","mess`)
	first := sessions(bed)[0]
	expect(t, "the log", outline(drive(bed, first).Log(wire.KindPrompt, wire.KindReply, wire.KindTurn)), []string{
		"prompt Run test 0", "reply Test 0 passes.", "turn completed", "prompt Next", "turn This turn had not ended when the session was imported.interrupted",
	})
	expect(t, "the inbox", bed.Run("inbox", "--json"), "[]\n")

	appendTo(t, path, `age":{"content":[{"type":"text","text":"Later"}],"stop_reason":"end_turn"}}`+"\n")
	if same := sessions(bed, "live")[0]; same.Thread != first.Thread || !same.Changed {
		t.Fatalf("a second import gave %+v", same)
	}
	again := sessions(bed, "live", "--again")[0]
	expect(t, "the new thread's replies", outline(drive(bed, again).Log(wire.KindReply)), []string{"reply Test 0 passes.", "reply Later"})
	expect(t, "again, with no change", sessions(bed, "live", "--again")[0], again)
	expect(t, "threads", len(threads(bed, false)), 2)
}

func TestALineOfManyMegabytesBecomesAPreviewAndAFile(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	save(t, bed, "big", 1, 2*harness.MaxText)
	log := drive(bed, sessions(bed)[0]).Log()
	tool := log[1]
	end := testbed.Call(bed, wire.ReadOutput, wire.OutputQuery{Seq: tool.Seq, Offset: tool.Tool.Bytes - 100})
	if len(tool.Tool.Output) > 16<<10 || tool.Tool.Bytes < harness.MaxText/2 || !strings.HasSuffix(end.Text, harness.CutMark) || log[2].Text != "Test 0 passes." {
		t.Fatalf("a preview of %d bytes, of %d that end in %q", len(tool.Tool.Output), tool.Tool.Bytes, end.Text)
	}
}

func TestImportingRunsNothingOfTheFolders(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	ok(t, os.WriteFile(filepath.Join(bed.Dir, ".osmia.json"), []byte(`{"scripts":{"setup":"touch ran"}}`), 0o600))
	save(t, bed, "one", 1, 2)
	sessions(bed, "--list")
	expect(t, "projects after a listing", bed.Run("project", "list", "--json"), "[]\n")
	thread := drive(bed, sessions(bed)[0])
	if _, err := os.Stat(filepath.Join(bed.Dir, "ran")); err == nil || thread.Project == "" || !thread.Conversations[0].Parked || len(bed.Running("osmia hold")) > 0 {
		t.Fatalf("%v, %+v", err, thread.Thread)
	}
}

func TestASessionInOneOfOsmiasWorktreesSharesIt(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	bed.Commit(bed.Dir, "README", "A shop")
	var first wire.Thread
	bed.JSON(&first, "thread", "new", "--dir", bed.Dir, "--worktree", "--harness", "demo")
	_, err := bed.WriteTranscript("inside", first.Dir, 1, func(int) int { return 2 })
	ok(t, err)
	sessions(bed)
	bed.Run("thread", "delete", first.ID)
	_, err = os.Stat(filepath.Join(first.Dir, "README"))
	ok(t, err)
}
