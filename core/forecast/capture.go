package forecast

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"osmia/core/store"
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
	// print is empty if a file is too fresh for its size and time to vouch for it.
	print string
}

// fields splits git's -z output.
func fields(listing string) []string {
	return strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
}

func (c *checkout) survey(ctx context.Context) (state uncommitted, err error) {
	for _, name := range []string{"rebase-merge", "rebase-apply"} {
		if _, err := os.Stat(filepath.Join(c.gitDir, name)); err == nil {
			return state, errors.New("it is in the middle of a rebase; finish or abort that")
		}
	}
	listing, err := c.repo.Run(ctx, c.quietly("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignore-submodules=dirty")...)
	if err != nil {
		return state, err
	}
	for _, entry := range fields(listing) {
		if err := state.take(c.repo.Dir, entry); err != nil {
			return state, err
		}
	}
	merging, _ := os.ReadFile(filepath.Join(c.gitDir, "MERGE_HEAD"))
	state.merging = strings.Fields(string(merging))
	state.dirty = state.dirty || len(merging) > 0
	return state, state.weigh(c.repo.Dir, listing)
}

// take reads one entry of `git status --porcelain=v2`.
func (u *uncommitted) take(root, entry string) error {
	kind, rest, _ := strings.Cut(entry, " ")
	switch words := strings.SplitN(rest, " ", 8); {
	case kind == "#" && words[0] == "branch.oid" && words[1] != "(initial)":
		u.head = words[1]
	case kind == "u":
		return errors.New("it has unresolved conflicts; resolve or abort them")
	case kind == "?":
		// Git lists a nested repository as a folder.
		if info, err := os.Lstat(filepath.Join(root, rest)); err == nil && !info.IsDir() && info.Size() <= maxUntracked {
			u.dirty, u.read = true, append(u.read, rest)
		}
	case kind == "1" && strings.HasSuffix(words[0], "D"):
		u.dirty, u.drop = true, append(u.drop, words[7])
	case kind == "1" && strings.HasSuffix(words[0], "."):
		u.dirty = true
	case kind == "1":
		u.dirty, u.read = true, append(u.read, words[7])
	}
	return nil
}

func (u *uncommitted) weigh(root, listing string) error {
	sum, vouched := sha256.New(), true
	_, _ = fmt.Fprintln(sum, listing, u.merging)
	for _, path := range u.read {
		info, err := os.Lstat(filepath.Join(root, path))
		// A submodule's folder does not change with its commit.
		if err != nil || info.IsDir() {
			vouched = false
			continue
		}
		sign(sum, info)
		u.bytes += info.Size()
		vouched = vouched && time.Since(info.ModTime()) > settling
	}
	if len(u.read) > maxFiles || u.bytes > maxBytes {
		return fmt.Errorf("it has over %d files or %d MiB uncommitted; commit or ignore some", maxFiles, maxBytes>>20)
	}
	if vouched {
		u.print = string(sum.Sum(nil))
	}
	return nil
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
	update := func(paths []string, how ...string) (err error) {
		if len(paths) > 0 {
			args := slices.Concat([]string{"update-index"}, how, []string{"-z", "--stdin"})
			_, err = repo.Feed(ctx, strings.NewReader(strings.Join(paths, "\x00")+"\x00"), c.quietly(args...)...)
		}
		return err
	}
	if err := errors.Join(update(state.drop, "--force-remove"), update(state.read, "--add", "--remove", "--replace")); err != nil {
		return "", err
	}
	tree, err := repo.Run(ctx, c.quietly("write-tree")...)
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "Uncommitted work", tree, "-p", state.head}
	for _, parent := range state.merging {
		args = append(args, "-p", parent)
	}
	return repo.Run(ctx, c.quietly(args...)...)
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
