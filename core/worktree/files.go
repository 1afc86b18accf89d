package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"osmia/core/git"
	"osmia/core/platform"
	"osmia/core/store"
	"osmia/core/wire"
)

// preserved lists the folder's untracked files, ignored or not, that match the patterns.
func preserved(ctx context.Context, folder git.Repo, patterns []string) ([]string, error) {
	var specs []string
	for _, pattern := range patterns {
		if !filepath.IsLocal(pattern) {
			return nil, fmt.Errorf("the pattern %q is not inside the folder; mend preservePatterns", pattern)
		}
		specs = append(specs, ":(glob)"+filepath.Clean(pattern), ":(glob)"+filepath.Join(pattern, "**"))
	}
	if len(specs) == 0 {
		return nil, nil
	}
	names, err := folder.List(ctx, append([]string{"ls-files", "-z", "--others", "--"}, specs...)...)
	if err != nil {
		// A bare repository has no files.
		if inside, _ := folder.Run(ctx, "rev-parse", "--is-inside-work-tree"); inside == "false" {
			return nil, nil
		}
	}
	return names, err
}

// preserve copies such files as .env into dir. It replaces nothing.
func preserve(ctx context.Context, source git.Repo, dir string, patterns []string) error {
	names, err := preserved(ctx, source, patterns)
	if len(names) == 0 {
		return err
	}
	// The branch may have links that lead out of the worktree.
	target, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = target.Close() }()
	for _, name := range names {
		from := filepath.Join(source.Dir, name)
		// A relative link would lead nowhere from the worktree, so what it leads to is copied.
		if info, err := os.Stat(from); err == nil && info.Mode().IsRegular() {
			from, _ = filepath.EvalSymlinks(from)
		}
		if err := copyFile(from, target, name); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

// uncommitted lists the paths, from the checkout's top, that differ from its last commit.
func uncommitted(ctx context.Context, checkout git.Repo) ([]string, error) {
	paths, err := checkout.List(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
	for i, entry := range paths {
		paths[i] = entry[len("XY "):]
	}
	return paths, err
}

// carry gives a new worktree the uncommitted files of the checkout that it is a fork of.
func (w *Worktrees) carry(ctx context.Context, from string, row store.Worktree) error {
	repo, err := w.Git.At(ctx, from)
	if repo = repo.With(mark(row)); err == nil {
		repo.Dir, err = repo.Run(ctx, "rev-parse", "--show-toplevel")
	}
	if err == nil {
		err = cmp.Or(fillSubmodules(ctx, repo, row.Root), copyUncommitted(ctx, repo, row.Root), carrySubmodules(ctx, repo, row.Root))
	}
	if err != nil {
		return wire.Errorf(wire.Conflict, "the uncommitted files in %s could not be copied (%s); mend that, or fork into the same folder", from, said(err))
	}
	return nil
}

func copyUncommitted(ctx context.Context, from git.Repo, root string) error {
	paths, err := uncommitted(ctx, from)
	if err != nil {
		return err
	}
	target, err := os.OpenRoot(root)
	if err != nil {
		return err
	}
	defer func() { _ = target.Close() }()
	// All go before any comes, since a file may have become a folder or the reverse.
	for _, path := range paths {
		if !platform.Exists(filepath.Join(from.Dir, path, ".git")) || !isFolder(filepath.Join(from.Dir, path)) {
			_ = target.RemoveAll(path)
		}
	}
	for _, path := range paths {
		if err := copyFile(filepath.Join(from.Dir, path), target, path); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// copyFile copies a file or a link to a name that is not taken. Anything else, or nothing, it skips.
func copyFile(from string, target *os.Root, name string) error {
	info, err := os.Lstat(from)
	if errors.Is(err, fs.ErrPermission) {
		return err
	}
	if err != nil || info.Mode().Type()&^fs.ModeSymlink != 0 {
		return nil //nolint:nilerr // It was deleted.
	}
	if err := target.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if link, err := os.Readlink(from); err == nil {
		return target.Symlink(link, name)
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	out, err := target.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
