package forecast

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"osmia/core/git"
	"osmia/core/store"
	"osmia/core/wire"
)

const (
	// maxUntracked is the largest untracked file that counts as work.
	maxUntracked = 10 << 20
	// maxFiles and maxBytes bound what one look reads.
	maxFiles = 20_000
	maxBytes = 256 << 20
	// settling is how long after a write a file could change again and keep its time.
	settling = 2 * time.Second
)

// uncommitted is how a checkout differs from its head.
type uncommitted struct {
	head string
	// merging is what a merge that has yet to be committed brings in.
	merging []string
	dirty   bool
	// read and drop are the files that the index has yet to take in.
	read, drop []string
	bytes      int64
	// print sums up the files' sizes and times. If unsettled, they could change and leave it the same.
	print     string
	unsettled bool
}

func (c *checkout) survey(ctx context.Context) (state uncommitted, err error) {
	for _, name := range []string{"rebase-merge", "rebase-apply"} {
		if _, err := os.Stat(filepath.Join(c.gitDir, name)); err == nil {
			return state, errors.New("it is in the middle of a rebase; finish or abort that")
		}
	}
	status, err := c.repo.Status(ctx)
	if err != nil {
		return state, err
	}
	if len(c.repo.Unresolved(ctx, status.Changes)) > 0 {
		return state, errors.New("it has unresolved conflicts; resolve or abort them")
	}
	merging, _ := os.ReadFile(filepath.Join(c.gitDir, "MERGE_HEAD"))
	state = uncommitted{head: status.Head, merging: strings.Fields(string(merging)), dirty: len(merging) > 0}
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, state.head, state.merging)
	for _, change := range status.Changes {
		info := c.repo.Stat(change.Path)
		if !change.Inert && (!change.Untracked || info != nil && info.Size() <= maxUntracked) {
			state.take(change, info)
			_, _ = fmt.Fprintln(sum, change, c.repo.Stamp(change.Path))
		}
	}
	if len(state.read) > maxFiles || state.bytes > maxBytes {
		return state, fmt.Errorf("it has over %d files or %d MiB uncommitted; commit or ignore some", maxFiles, maxBytes>>20)
	}
	state.print = string(sum.Sum(nil))
	return state, nil
}

func (u *uncommitted) take(change git.Change, info fs.FileInfo) {
	u.dirty = true
	if change.From != "" {
		u.drop = append(u.drop, change.From)
	}
	switch {
	case change.Status == wire.FileDeleted || change.New.ID == "" && info == nil:
		u.drop = append(u.drop, change.Path)
	case change.New.ID == "":
		u.read, u.bytes = append(u.read, change.Path), u.bytes+info.Size()
		// A submodule's folder does not change with its commit.
		u.unsettled = u.unsettled || info.IsDir() || time.Since(info.ModTime()) < settling
	}
}

// sameCommit makes the same files on the same parents the same commit, so that its merges are remembered.
var sameCommit = []string{
	"GIT_AUTHOR_NAME=Osmia", "GIT_AUTHOR_EMAIL=", "GIT_AUTHOR_DATE=@4000000000 +0000",
	"GIT_COMMITTER_NAME=Osmia", "GIT_COMMITTER_EMAIL=", "GIT_COMMITTER_DATE=@4000000000 +0000",
}

// capture commits the uncommitted work, through a copy of the index.
func (c *checkout) capture(ctx context.Context, state uncommitted) (string, error) {
	index := filepath.Join(c.scratch, store.NewID())
	defer func() { _ = os.Remove(index) }()
	if err := copyIndex(filepath.Join(c.gitDir, "index"), index); err != nil {
		return "", err
	}
	c.written.Add(state.bytes + stepCost)
	repo := c.repo.With("GIT_INDEX_FILE=" + index).With(sameCommit...)
	if _, err := repo.OnPaths(ctx, state.drop, "update-index", "--force-remove"); err != nil {
		return "", err
	}
	if _, err := repo.OnPaths(ctx, state.read, "update-index", "--add", "--remove", "--replace"); err != nil {
		return "", err
	}
	tree, err := repo.Run(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "Uncommitted work", tree, "-p", state.head}
	for _, parent := range state.merging {
		args = append(args, "-p", parent)
	}
	return repo.Run(ctx, args...)
}

// copyIndex keeps the index's time, by which git knows the entries that it cannot trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, time.Time{}, info.ModTime()))
}
