package rewind_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"osmia/core/wire"
)

func TestWhatOthersWroteInASharedFolderIsKeptUnlessChosen(t *testing.T) {
	r := newRig(t, "demo", "both", "one", "ours", "one", "sub/theirs", "one")
	first := r.turn("!run echo two >both; echo two >ours")
	r.bed.Write(r.Dir, "both", "the owner's", "notes", "the owner's")
	r.another(wire.NewThread{Title: "Neighbour", Dir: filepath.Join(r.Dir, "sub")}).turn("!run echo two >theirs")
	r.turn("!run echo three >ours")

	done := r.run(r.to(first))
	r.equal(listed(done), "revert both?!, delete notes?!, revert sub/theirs?!, revert ours")
	r.equal(strings.Contains(done.Files[2].Why, "Neighbour"), true)
	r.holds("both", "the owner's", "notes", "the owner's", "sub/theirs", "two", "ours", "one")

	r.bed.Write(r.Dir, "notes", "more")
	r.equal(listed(r.run(r.to(""))), "revert notes?!, revert ours")
	all := r.to(first)
	all.Others, all.Keep = wire.RevertOthers, []string{filepath.Join(r.Dir, "notes")}
	r.run(all)
	r.holds("both", "one", "notes", "more", "sub/theirs", "one", "ours", "one")
	r.run(r.to(""))
	r.holds("both", "the owner's", "sub/theirs", "two", "ours", "three")
}

func TestWhatAnotherThreadWroteDuringTheTurnIsNotTakenForItsWork(t *testing.T) {
	r := newRig(t, "demo")
	long := r.Send("!run echo x >ours; until [ -e theirs -a -e ~/go ]; do sleep 0.05; done")
	r.bed.Await("the turn to write", func() bool { _, err := os.Stat(filepath.Join(r.Dir, "ours")); return err == nil })
	r.another(wire.NewThread{Dir: r.Dir}).turn("!run echo x >theirs")
	r.bed.Write(r.bed.User, "go", "")
	r.equal(listed(r.run(r.to(r.Finish(long).ID))), "delete theirs?!, delete ours")
}

func TestInItsOwnFolderEverythingGoesBackAndIsStillPointedOut(t *testing.T) {
	r := newRig(t, "demo").another(wire.NewThread{})
	id := r.turn("!run echo x >file")
	r.bed.Write(r.Dir, "file", "by hand")
	r.equal(listed(r.run(r.to(id))), "delete file?")
	r.run(r.to(""))
	r.holds("file", "by hand")
}

func TestAWorktreeIsRewoundWithoutTouchingItsSiblings(t *testing.T) {
	source := newRig(t, "demo", "file", "one")
	r, sibling := source.another(wire.NewThread{Dir: source.Dir, Worktree: true}), source.another(wire.NewThread{Dir: source.Dir, Worktree: true})
	id := r.turn("!run echo two >file")
	sibling.turn("!run echo three >file")
	r.equal(listed(r.run(r.to(id))), "revert file")
	r.holds("file", "one")
	sibling.holds("file", "three")
	r.equal(r.bed.Git(r.Dir, "status", "--porcelain"), "")
}

func TestAfterAPowerCutNobodyKnowsWhoWroteWhat(t *testing.T) {
	r := newRig(t, "demo")
	cut := r.Send("!run echo x >file", "!say written", "!hang")
	r.Streaming()
	holders := r.bed.Running(" holder ")
	r.bed.Kill()
	for _, holder := range holders {
		r.equal(syscall.Kill(holder.PID, syscall.SIGKILL), nil)
	}
	r.bed.Write(r.Dir, "notes", "the next day")
	r.equal(r.Finish(cut).Outcome, wire.TurnInterrupted)
	r.equal(listed(r.preview(cut.ID)), "delete file?!, delete notes?!")
}
