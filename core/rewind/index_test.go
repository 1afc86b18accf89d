package rewind_test

import (
	"os"
	"path/filepath"
	"testing"

	"osmia/core/wire"
)

func TestRewoundWorkIsNotLeftStaged(t *testing.T) {
	r := newRig(t, "demo", "sub/edited", "one", "sub/moved", "here", "sub/mine", "old", "sub/part", "old")
	r = r.another(wire.NewThread{Dir: filepath.Join(r.Dir, "sub")})
	r.bed.Write(r.Dir, "mine", "staged", "part", "staged")
	r.bed.Git(r.Dir, "add", ".")
	r.run(r.to(r.turn("!run echo two >edited; echo x >new; git mv moved there; git add .; echo later >part")))
	r.equal(r.bed.Git(r.Dir, "status", "--porcelain"), "M  sub/mine\nM  sub/part")
}

func TestAnIgnoredFileThatWasAddedByForceStays(t *testing.T) {
	r := newRig(t, "demo", ".gitignore", ".env", "sub/a", "one")
	r = r.another(wire.NewThread{Dir: filepath.Join(r.Dir, "sub")})
	r.bed.Write(r.Dir, ".env", "secret")
	r.run(r.to(r.turn("!run git add --force .env")))
	r.holds(".env", "secret")
}

func TestRewindInAMerge(t *testing.T) {
	r := newRig(t, "demo", "a", "one", "b", "one")
	r.bed.Git(r.Dir, "switch", "--quiet", "--create", "theirs")
	r.bed.Commit(r.Dir, "a", "theirs", "b", "theirs")
	r.bed.Git(r.Dir, "switch", "--quiet", "trunk")
	r.bed.Commit(r.Dir, "a", "ours")
	before := r.turn("!run git merge theirs || true")
	r.refused(wire.RewindOrder{RewindRequest: r.to(before)}, "in the middle of a later merge")

	r.run(r.to(r.turn("!run echo badly >a; git add a")))
	r.equal(r.bed.Git(r.Dir, "status", "--porcelain"), "UU a\nM  b")
}

func TestRewindWaitsForACommit(t *testing.T) {
	r := newRig(t, "demo", "a", "one")
	// The hook gives a rewind that does not wait a second to show itself.
	r.bed.Write(r.Dir, ".git/hooks/pre-commit", "#!/bin/sh\n: >.git/began; for i in 1 2 3 4 5; do grep -q one a || sleep 0.2; done\n")
	r.equal(os.Chmod(filepath.Join(r.Dir, ".git/hooks/pre-commit"), 0o700), nil)
	turn, ended := r.turn("!run echo two >a"), make(chan error)
	go func() {
		_, err := r.bed.Output(t.Context(), "commit", r.ID, "--message", "Work")
		ended <- err
	}()
	r.bed.Await("the hook", func() bool { return os.Remove(filepath.Join(r.Dir, ".git/began")) == nil })
	r.run(r.to(turn))
	r.equal(<-ended, nil)
	r.equal(r.bed.Git(r.Dir, "show", "HEAD:a"), "two")
	r.holds("a", "one")
}
