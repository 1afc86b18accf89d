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
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"osmia/core/git"
)

const (
	// maxFile is the largest file that a snapshot holds.
	maxFile = 10 << 20
	// maxFiles and maxFresh refuse a folder such as a whole home before its copy fills the disk.
	maxFiles = 500_000
	maxFresh = 2 << 30
	// recentTrees is how many of a folder's latest trees a sweep spares.
	recentTrees = 8
)

// survey is a folder beside the vault's index of it.
type survey struct {
	// wanted is what the owner's git tracks or does not ignore.
	wanted, indexed, touched []string
	head                     string
}

func (f *folder) capture(ctx context.Context) (shot Shot, err error) {
	if stamp := f.stamp(); stamp == 0 || stamp != f.stamped || f.tree == "" {
		f.stamped = 0
		if shot, err = f.read(ctx); err != nil {
			return shot, err
		}
		f.stamped, f.last = stamp, shot
	}
	f.recent, f.used = append(f.recent[max(0, len(f.recent)+1-recentTrees):], f.tree), time.Now()
	return f.last, nil
}

// read brings the index up to date with the folder.
func (f *folder) read(ctx context.Context) (shot Shot, err error) {
	defer func() {
		// An index that is damaged must not fail every later snapshot too.
		if err != nil && ctx.Err() == nil {
			f.tree = ""
			err = errors.Join(err, os.RemoveAll(filepath.Join(f.gitDir, "index")), os.RemoveAll(filepath.Join(f.gitDir, "index.lock")))
		}
	}()
	seen, err := f.survey(ctx)
	if err != nil {
		return shot, err
	}
	read, drop, skipped, err := f.sort(ctx, seen)
	if err != nil {
		return shot, err
	}
	if err := f.update(ctx, drop, "--force-remove"); err != nil {
		return shot, err
	}
	if err := f.update(ctx, read, "--add", "--remove", "--replace"); err != nil {
		return shot, err
	}
	if f.tree == "" {
		tree, err := f.ours.Run(ctx, "write-tree")
		if err != nil {
			return shot, err
		}
		f.tree = tree
	}
	return Shot{Tree: f.tree, Head: seen.head, Skipped: skipped}, nil
}

func (f *folder) survey(ctx context.Context) (seen survey, err error) {
	var group errgroup.Group
	lister := f.ours.With("GIT_INDEX_FILE=" + filepath.Join(f.gitDir, "no-index"))
	if f.inRepository(ctx) {
		lister = f.theirs
		group.Go(func() error {
			// A repository with no commit has no head.
			seen.head, _ = f.theirs.Run(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
			return nil
		})
	}
	group.Go(func() (err error) {
		seen.wanted, err = wantedBy(ctx, lister)
		return err
	})
	// With no index yet, there is nothing to ask about it.
	if _, err := os.Stat(filepath.Join(f.gitDir, "index")); err == nil {
		group.Go(func() (err error) {
			seen.touched, err = f.ours.List(ctx, "diff-files", "-z", "--name-only")
			return err
		})
		group.Go(func() (err error) {
			seen.indexed, err = f.ours.List(ctx, "ls-files", "-z")
			return err
		})
	}
	err = group.Wait()
	return seen, err
}

func wantedBy(ctx context.Context, repo git.Repo) ([]string, error) {
	return repo.List(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate")
}

// nested lists the files of a submodule or another repository inside the folder, if dir is one.
func (f *folder) nested(ctx context.Context, dir string) (files []string, ok bool) {
	if _, err := os.Lstat(filepath.Join(f.dir, dir, ".git")); err != nil {
		return nil, false
	}
	// One that git cannot read gives no files, and so is left alone.
	files, _ = wantedBy(ctx, f.theirs.In(filepath.Join(f.dir, dir)).With("GIT_DIR=.git"))
	for i, file := range files {
		files[i] = dir + file
	}
	return files, true
}

// doubts leaves out the many files that are wanted, indexed and untouched. It returns the other wanted
// ones, and says of each other entry of the index whether it still matches its file.
func (seen survey) doubts() (wanted []string, current map[string]bool) {
	current = map[string]bool{}
	slices.Sort(seen.wanted)
	indexed := seen.indexed
	for _, path := range seen.wanted {
		for ; len(indexed) > 0 && indexed[0] < path; indexed = indexed[1:] {
			current[indexed[0]] = true
		}
		if len(indexed) > 0 && indexed[0] == path {
			indexed = indexed[1:]
		} else {
			wanted = append(wanted, path)
		}
	}
	for _, path := range indexed {
		current[path] = true
	}
	for _, path := range seen.touched {
		if !current[path] {
			wanted = append(wanted, path)
		}
		current[path] = false
	}
	return wanted, current
}

// sort decides which files to read into the index, which to drop from it, and which to leave out.
func (f *folder) sort(ctx context.Context, seen survey) (read, drop, skipped []string, err error) {
	queue, current := seen.doubts()
	home, holdsHome := strings.CutPrefix(f.home+"/", f.dir+"/")
	dirs, fresh := realDirs{".": true}, int64(0)
	for ; len(queue) > 0; queue = queue[1:] {
		if max(len(queue), len(seen.wanted)) > maxFiles {
			return nil, nil, nil, fmt.Errorf("it holds over %d files that git does not ignore", maxFiles)
		}
		path := queue[0]
		if current[path] {
			delete(current, path)
			continue
		}
		info, err := os.Lstat(filepath.Join(f.dir, path))
		switch {
		case err != nil || holdsHome && strings.HasPrefix(path, home) || !dirs.lead(f.dir, path):
		case info.IsDir():
			dir := strings.TrimSuffix(path, "/") + "/"
			if files, ok := f.nested(ctx, dir); ok {
				queue, skipped = append(queue, files...), append(skipped, dir)
			}
		case storable(filepath.Join(f.dir, path), info):
			read, fresh = append(read, path), fresh+info.Size()
			delete(current, path)
		default:
			skipped = append(skipped, path)
		}
	}
	if fresh > maxFresh {
		return nil, nil, nil, fmt.Errorf("it holds over %d GiB of new files that git does not ignore", maxFresh>>30)
	}
	for path := range current {
		drop = append(drop, path)
	}
	// Git adds to its index in constant time only at the end.
	slices.Sort(read)
	return read, drop, skipped, ctx.Err()
}

func storable(path string, info fs.FileInfo) bool {
	return info.Mode().Type() == fs.ModeSymlink || info.Mode().IsRegular() && info.Size() <= maxFile && unix.Access(path, unix.R_OK) == nil
}

// realDirs remembers which paths are folders, as opposed to links to them.
type realDirs map[string]bool

// lead reports whether only real folders lead from root to path.
func (known realDirs) lead(root, path string) bool {
	dir := filepath.Dir(filepath.Clean(path))
	if _, seen := known[dir]; !seen {
		info, err := os.Lstat(filepath.Join(root, dir))
		known[dir] = err == nil && info.IsDir() && known.lead(root, dir)
	}
	return known[dir]
}

func (f *folder) update(ctx context.Context, paths []string, how ...string) error {
	if len(paths) == 0 {
		return nil
	}
	f.tree = ""
	_, err := f.ours.OnPaths(ctx, paths, append([]string{"update-index"}, how...)...)
	return err
}
