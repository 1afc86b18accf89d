package changes

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"osmia/core/git"
	"osmia/core/platform"
	"osmia/core/wire"
)

const orphanPause = 100 * time.Millisecond

// errand is the note of a write that is under way. Git outlives a daemon that dies, and the next
// daemon learns from the note what to keep away from and what to clear up.
type errand struct {
	Lane    lane
	Root    string
	Began   time.Time
	Process platform.Process
	// Staging is set by a commit.
	Staging staging

	file string
}

// staging is what Osmia did to the index for a commit on Head.
type staging struct {
	Head          string
	Paths         []string
	Before, After git.Entries
}

func (c *Changes) errandFile(in lane, root string) string {
	return c.Engine.Home.State("errands", fmt.Sprintf("%x", sha256.Sum256([]byte(string(in)+root))))
}

// save uses gob, since a path need not be UTF-8.
func (e *errand) save() error {
	var note bytes.Buffer
	return errors.Join(gob.NewEncoder(&note).Encode(e), os.MkdirAll(filepath.Dir(e.file), 0o700), os.WriteFile(e.file, note.Bytes(), 0o600))
}

func readErrand(file string) (e errand, found bool) {
	note, err := os.ReadFile(file)
	found = err == nil && gob.NewDecoder(bytes.NewReader(note)).Decode(&e) == nil
	return e, found
}

// settle clears up after an earlier daemon's write, and refuses while its git runs. The caller has the lane's turn.
func (c *Changes) settle(ctx context.Context, file string) error {
	e, found := readErrand(file)
	if !found {
		return nil
	}
	if e.Process.Alive() {
		return wire.Errorf(wire.Conflict, "git is still finishing what was asked of it before Osmia restarted; wait and look at `osmia git status`, or end it with `kill -- -%d`", e.Process.PID)
	}
	repo, err := c.Engine.Workspaces.Git.At(ctx, e.Root)
	if err != nil {
		return err
	}
	// An index that someone has changed since is theirs.
	if now, _ := repo.Entries(ctx, git.Index, e.Staging.Paths); len(e.Staging.Paths) > 0 && maps.EqualFunc(now, e.Staging.After, slices.Equal) {
		checkout{Repo: repo}.unstageUncommitted(ctx, e.Staging)
	}
	return cmp.Or(ctx.Err(), os.RemoveAll(file))
}

// adoptOrphans sees each git that an earlier daemon left to its end, within the limit that it had.
func (c *Changes) adoptOrphans(ctx context.Context) {
	dir := c.Engine.Home.State("errands")
	notes, _ := os.ReadDir(dir)
	var watching sync.WaitGroup
	for _, note := range notes {
		watching.Go(func() {
			if err := c.adoptOrphan(ctx, filepath.Join(dir, note.Name())); err != nil && ctx.Err() == nil {
				slog.Warn("clearing up after an interrupted git", "error", err)
			}
		})
	}
	watching.Wait()
}

func (c *Changes) adoptOrphan(ctx context.Context, file string) error {
	e, _ := readErrand(file)
	// It is not this daemon's child, so its end gives no event.
	for e.Process.Alive() {
		if time.Since(e.Began) > writeLimit {
			_ = syscall.Kill(-e.Process.PID, syscall.SIGTERM)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(orphanPause):
		}
	}
	release, err := c.Engine.Checkouts.Take(ctx, string(e.Lane)+e.Root)
	if err != nil {
		return err
	}
	defer release()
	return c.settle(ctx, file)
}
