package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"osmia/core/store"
)

// Sweep frees what no row and no thread needs. A vault that is in use is left for the next sweep.
// A deep one also rewrites the vaults' own packs, which takes longer.
func (s *Snapshots) Sweep(ctx context.Context, deep bool) error {
	s.sweeping.Lock()
	defer s.sweeping.Unlock()
	vaults, err := os.ReadDir(s.Home.State("snapshots"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	asOf := time.Now()
	wanted, err := s.wanted(ctx)
	if err != nil {
		return err
	}
	for _, entry := range vaults {
		if v := s.vault(entry.Name()); entry.IsDir() && v.use.TryLock() {
			err = errors.Join(err, s.sweep(ctx, v, wanted, asOf, deep))
			v.use.Unlock()
		}
	}
	return err
}

// wanted gives the trees to keep, by the key of each folder that is still in use.
func (s *Snapshots) wanted(ctx context.Context) (map[string][]string, error) {
	threads, err := s.Store.FoldersInUse(ctx)
	if err != nil {
		return nil, err
	}
	wanted := map[string][]string{}
	for _, dir := range slices.Concat(threads...) {
		wanted[key(dir)] = nil
	}
	rows, err := s.Store.KeptTrees(ctx)
	for _, row := range rows {
		name := key(row.Folder)
		wanted[name] = append(wanted[name], row.TreeBefore, row.TreeAfter)
	}
	return wanted, err
}

func (s *Snapshots) sweep(ctx context.Context, v *vault, wanted map[string][]string, asOf time.Time, deep bool) error {
	entries, _ := os.ReadDir(filepath.Join(v.dir, "worktrees"))
	var trees []string
	kept := 0
	for _, entry := range entries {
		s.mu.Lock()
		f := s.folders[entry.Name()]
		s.mu.Unlock()
		if f == nil {
			f = &folder{}
		}
		if rows, needed := wanted[entry.Name()]; needed || f.used.After(asOf) {
			trees, kept = slices.Concat(trees, rows, f.recent), kept+1
			continue
		}
		f.recent = nil
		if err := os.RemoveAll(filepath.Join(v.dir, "worktrees", entry.Name())); err != nil {
			return err
		}
	}
	if kept == 0 {
		// Without its HEAD, a vault that is only half removed is made again.
		return errors.Join(os.RemoveAll(filepath.Join(v.dir, "HEAD")), os.RemoveAll(v.dir))
	}
	return s.prune(ctx, v, trees, deep)
}

// prune removes the objects that neither those trees nor an index holds.
func (s *Snapshots) prune(ctx context.Context, v *vault, trees []string, deep bool) error {
	slices.Sort(trees)
	var refs strings.Builder
	for _, tree := range slices.Compact(trees) {
		if tree != "" {
			fmt.Fprintf(&refs, "%s refs/kept/%[1]s\n", tree)
		}
	}
	path := filepath.Join(v.dir, "packed-refs")
	if last, _ := os.ReadFile(path); string(last) == refs.String() {
		return nil
	}
	repo, err := s.Git.At(ctx, v.dir)
	if err != nil {
		return err
	}
	repo = repo.With("GIT_DIR=" + v.dir)
	if err := store.WriteFile(path, refs.String()); err != nil {
		return err
	}
	if v.holdsPackAlone(deep) {
		if _, err := repo.Run(ctx, "repack", "-a", "-d", "-n", "-q", "--window=0", "--no-write-bitmap-index"); err != nil {
			return err
		}
	}
	_, err = repo.Run(ctx, "prune", "--expire=now")
	return err
}

// holdsPackAlone reports whether a pack takes space for the vault's sake only. A borrowed one holds
// the owner's whole history, which costs nothing until their `git gc` lets go of it.
func (v *vault) holdsPackAlone(orItsOwn bool) bool {
	entries, _ := os.ReadDir(filepath.Join(v.dir, "objects", "pack"))
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		info, err := entry.Info()
		if err != nil || !orItsOwn && !strings.HasPrefix(entry.Name(), borrowedPrefix) {
			return false
		}
		stat, ok := info.Sys().(*syscall.Stat_t)
		return ok && stat.Nlink == 1
	})
}
