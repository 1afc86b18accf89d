package conversation_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestCreatingThreads(t *testing.T) {
	bed, first := demoThread(t, wire.ModeEdits)
	refused(t, bed, wire.CreateThread, wire.NewThread{Harness: "hal"}, wire.Invalid, "hal", "claude")
	refused(t, bed, wire.CreateThread, wire.NewThread{Dir: filepath.Join(bed.Dir, "gone")}, wire.Invalid, "does not exist")
	refused(t, bed, wire.CreateThread, wire.NewThread{Dir: bed.Home.State()}, wire.Invalid, "closed to agents")

	expect(t, "the folder's project", bed.NewThread("demo", wire.ModeEdits).Project, first.Project)
	keyed := wire.NewThread{Title: "Twin", Key: "k"}
	twin := testbed.Call(bed, wire.CreateThread, keyed)
	expect(t, "the same key", testbed.Call(bed, wire.CreateThread, keyed).ID, twin.ID)
	folders, _ := filepath.Glob(bed.Home.Work("threads", "*"))
	expect(t, "private folders", len(folders), 1)

	for _, ref := range []string{"Twin", "twin", twin.ID[:8]} {
		expect(t, ref, testbed.Call(bed, wire.GetThread, wire.ThreadRef{Thread: ref}).ID, twin.ID)
	}
	testbed.Call(bed, wire.CreateThread, wire.NewThread{Title: "Twin"})
	refused(t, bed, wire.GetThread, wire.ThreadRef{Thread: "Twin"}, wire.Conflict, twin.ID)

	testbed.Call(bed, wire.RemoveProject, wire.ProjectRef{Project: first.Project})
	expect(t, "a removed project's thread works", first.Ask("!say here"), "here")

	bed.Configure(`default_permisions = "ask"`)
	refused(t, bed, wire.CreateThread, wire.NewThread{}, wire.Invalid, "default_permisions", "line 1")
}

func TestDeletingAThreadNeverDropsItsFilesUnasked(t *testing.T) {
	bed, _ := demoThread(t, wire.ModeEdits)
	thread := testbed.Call(bed, wire.CreateThread, wire.NewThread{Harness: "demo"})
	expect(t, "writing", os.WriteFile(filepath.Join(thread.Dir, "essay.md"), nil, 0o600), nil)
	deletion := wire.ThreadDeletion{ThreadRef: wire.ThreadRef{Thread: thread.ID}}
	refused(t, bed, wire.DeleteThread, deletion, wire.Conflict, "essay.md")
	deletion.Force = true
	testbed.Call(bed, wire.DeleteThread, deletion)
	_, err := os.Stat(thread.Dir)
	expect(t, "the folder is gone", os.IsNotExist(err), true)
}

func TestAThreadFollowsItsBranch(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t)
	expect(t, "git init", exec.Command("git", "init", "--quiet", "--initial-branch=trunk", bed.Dir).Run(), nil)
	thread := bed.NewThread("demo", wire.ModeFull)
	expect(t, "branch", thread.Branch, "trunk")
	thread.Ask("!run git checkout -b idea")
	expect(t, "branch", thread.Now().Branch, "idea")
}

func TestAThreadCanBeDeletedFromItsOwnTerminal(t *testing.T) {
	bed, thread := demoThread(t, wire.ModeEdits)
	thread.Ask("!say hi")
	testbed.Call(bed, wire.OpenTerminal, wire.NewTerminal{ThreadRef: wire.ThreadRef{Thread: thread.ID}, Command: []string{"sh", "-c", "read go; osmia thread delete " + thread.ID}})
	testbed.Call(bed, wire.TypeInTerminal, wire.Keys{ByID: wire.ByID{ID: testbed.Call(bed, wire.ListTerminals, wire.TerminalFilter{})[0].ID}, Enter: true})
	thread.Until("the deletion", func(e wire.Event) bool { return e.ID == thread.ID && e.Gone })
}
