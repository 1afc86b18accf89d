// Package snapshot keeps the state of a thread's folders from before each turn, in git
// directories of Osmia's own. It adds nothing to the owner's repository.
//
// A snapshot is a git tree of a folder's bytes as they are on disk. The store's rows say
// which trees are wanted, and Sweep frees the rest.
package snapshot

import (
	"context"
	"sync"
	"time"

	"osmia/core/git"
	"osmia/core/platform"
	"osmia/core/store"
	"osmia/core/wire"
)

// captureLimit ends a capture that no turn is waiting for any more.
const captureLimit = 5 * time.Minute

// Snapshots keeps the snapshots of one data folder.
type Snapshots struct {
	Store *store.Store
	Home  platform.Home
	Git   git.Git

	// sweeping keeps one sweep from taking another for a use of the vault.
	sweeping sync.Mutex

	mu      sync.Mutex
	folders map[string]*folder
	vaults  map[string]*vault
}

// Shot is a folder at one moment.
type Shot struct {
	Tree string
	// Head is the commit that was checked out, if there was one.
	Head string
	// Skipped lists the files that are neither ignored nor in the tree and, each ending in
	// a slash, the nested repositories. The tree has their files, but not their history.
	Skipped []string
}

// Capture takes a snapshot of dir. It reads only the files that have changed since the last.
func (s *Snapshots) Capture(ctx context.Context, dir string) (shot Shot, err error) {
	ctx, cancel := context.WithTimeout(ctx, captureLimit)
	defer cancel()
	err = s.in(ctx, dir, func(f *folder) (err error) {
		shot, err = f.capture(ctx)
		return err
	})
	return shot, err
}

// Row is the record of a shot taken before a turn or a rewind.
func (shot Shot) Row(conversation, turn, dir string, began time.Time) store.AddSnapshotParams {
	return store.AddSnapshotParams{
		Conversation: conversation, Turn: turn, Folder: dir, Began: began.UnixMilli(), TreeBefore: shot.Tree, Head: shot.Head, Skipped: git.JoinPaths(shot.Skipped),
	}
}

// Turn gives the trees of one of a thread's folders before its latest turn and now, and a git that has them both.
// Their paths are relative to that folder. The error is NotFound if there is no such snapshot.
func (s *Snapshots) Turn(ctx context.Context, thread, dir string) (repo git.Repo, before, now string, err error) {
	row, err := s.Store.LatestSnapshot(ctx, thread, dir)
	switch {
	case store.Missing(err):
		return repo, "", "", wire.Errorf(wire.NotFound, "no turn has run in that folder yet; send a prompt first")
	case err != nil:
		return repo, "", "", err
	case row.TreeBefore == "":
		return repo, "", "", wire.Errorf(wire.NotFound, "no snapshot could be taken before the latest turn; look at the uncommitted changes instead")
	}
	repo, now, err = s.Now(ctx, dir)
	return repo, row.TreeBefore, now, err
}

// Now gives a folder's tree as it stands, and a git that has all of its trees.
func (s *Snapshots) Now(ctx context.Context, dir string) (repo git.Repo, tree string, err error) {
	err = s.in(ctx, dir, func(f *folder) error {
		shot, err := f.capture(ctx)
		repo, tree = f.ours, shot.Tree
		return err
	})
	return repo, tree, err
}
