package worktree

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"osmia/core/git"
)

// edited is uncommitted, with the edits that git has been told to overlook.
func edited(ctx context.Context, checkout git.Repo) ([]string, error) {
	paths, err := uncommitted(ctx, checkout)
	if err != nil {
		return nil, err
	}
	hidden, err := checkout.HiddenEdits(ctx)
	return append(paths, hidden...), err
}

// nestedWork names a repository inside a checkout, at any depth, that holds work which the checkout's status leaves out.
// A clone with nothing of its own, such as a package manager makes, can be made again.
func nestedWork(ctx context.Context, checkout git.Repo) (string, error) {
	modules, err := submodules(ctx, checkout)
	if err != nil {
		return "", err
	}
	// Git lists a repository as a folder, and everything else by its files.
	clones, err := checkout.List(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
	if err != nil {
		return "", err
	}
	paths := slices.DeleteFunc(clones, func(path string) bool { return !strings.HasSuffix(path, "/") })
	for _, module := range modules {
		paths = append(paths, module.path)
	}
	for _, path := range paths {
		inner := checkout.In(filepath.Join(checkout.Dir, path))
		if holds, err := holdsWork(ctx, inner); holds || err != nil {
			return filepath.Clean(path), err
		}
		if deeper, err := nestedWork(ctx, inner); deeper != "" || err != nil {
			return filepath.Join(path, deeper), err
		}
	}
	return "", nil
}

func holdsWork(ctx context.Context, repo git.Repo) (bool, error) {
	// Where .git is a file, the history is kept elsewhere.
	if paths, err := edited(ctx, repo); len(paths) > 0 || err != nil || !isFolder(filepath.Join(repo.Dir, ".git")) {
		return len(paths) > 0, err
	}
	// A clone of a tag has no remote branch, so a tag vouches for a detached head. It may be the owner's own, so not for a branch.
	for _, unpushed := range [][]string{{"--branches", "--not", "--remotes"}, {"--all", "--not", "--remotes", "--tags"}} {
		if commit, err := repo.Run(ctx, append([]string{"rev-list", "--max-count=1"}, unpushed...)...); commit != "" || err != nil {
			return commit != "", err
		}
	}
	return false, nil
}
