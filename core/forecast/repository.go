package forecast

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"osmia/core/git"
	"osmia/core/store"
	"osmia/core/wire"
)

const (
	// A repository's scratch objects are thrown away after about this many bytes.
	maxScratch = 1 << 30
	// stepCost stands for the trees and merged files that one step writes.
	stepCost = 256 << 10
)

// repository is the scratch space for one of the owner's repositories.
type repository struct {
	scratch string
	written atomic.Int64
	// answers holds git's output by its arguments. Those are object ids, so it never goes out of date.
	answers sync.Map
}

// checkout is a working tree, with the live threads in it.
type checkout struct {
	*repository
	// repo reads the owner's objects, and writes new ones to the scratch space.
	repo    git.Repo
	gitDir  string
	link    os.FileInfo
	threads []wire.Thread
	seen    sight
}

// rootOf is the top of the working tree that a thread is in, or empty. It starts no process.
func (f *Forecaster) rootOf(thread wire.Thread) (string, error) {
	// A private folder is no part of a repository around the data folder, such as one of dotfiles.
	work, _ := filepath.EvalSymlinks(f.home.Work())
	for dir := thread.Dir; dir != work && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir, nil
		}
	}
	if thread.Worktree != nil {
		return "", errors.New("its worktree is missing")
	}
	return "", nil
}

func (f *Forecaster) open(ctx context.Context, root string) (*checkout, error) {
	link, err := os.Stat(filepath.Join(root, ".git"))
	if err != nil {
		return nil, err
	}
	// A linked worktree's .git is a file, which changes when the worktree is made again or repaired.
	if c := f.checkouts[root]; c != nil && os.SameFile(link, c.link) && (link.IsDir() || link.ModTime().Equal(c.link.ModTime())) {
		return c, nil
	}
	repo, err := f.git.At(ctx, root)
	if err != nil {
		return nil, err
	}
	dirs, err := repo.Run(ctx, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
	if err != nil {
		return nil, err
	}
	own, common, _ := strings.Cut(dirs, "\n")
	if f.repositories[common] == nil {
		f.repositories[common] = &repository{scratch: f.home.State("forecast", store.NewID())}
	}
	r := f.repositories[common]
	repo = repo.With(
		"GIT_OBJECT_DIRECTORY="+filepath.Join(r.scratch, "objects"),
		"GIT_ALTERNATE_OBJECT_DIRECTORIES="+listEntry(filepath.Join(common, "objects")),
	).Configured(
		// Nothing may run the owner's hooks, or write beside their objects.
		"core.hooksPath", os.DevNull, "core.splitIndex", "false", "lfs.storage", filepath.Join(r.scratch, "lfs"),
		"core.safecrlf", "false", "core.fsync", "none", "diff.ignoreSubmodules", "dirty",
	)
	return &checkout{repository: r, repo: repo, gitDir: own, link: link}, nil
}

// listEntry quotes a path for a list that git splits at colons.
func listEntry(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(path) + `"`
}

// prepare makes the scratch space, afresh if it has grown large or gone missing.
func (r *repository) prepare(group []*checkout) error {
	objects := filepath.Join(r.scratch, "objects")
	if _, err := os.Stat(objects); err == nil && r.written.Load() < maxScratch {
		return nil
	}
	r.written.Store(0)
	r.answers.Clear()
	for _, c := range group {
		c.seen = sight{}
	}
	return errors.Join(os.RemoveAll(r.scratch), os.MkdirAll(objects, 0o700))
}

// remember does work once for each key. A failure is not remembered.
func (c *checkout) remember(ctx context.Context, key string, work func(context.Context) (string, error)) (string, error) {
	if answer, known := c.answers.Load(key); known {
		return answer.(string), nil
	}
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	answer, err := work(ctx)
	if err == nil {
		c.written.Add(stepCost)
		c.answers.Store(key, answer)
	}
	return answer, err
}
