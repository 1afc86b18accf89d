package worktree

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"osmia/core/git"
	"osmia/core/platform"
)

type submodule struct{ name, path string }

// submodules lists those that are checked out, one level down.
func submodules(ctx context.Context, checkout git.Repo) (found []submodule, err error) {
	if !platform.Exists(filepath.Join(checkout.Dir, ".gitmodules")) {
		return nil, nil
	}
	listed, err := checkout.List(ctx, "submodule", "--quiet", "foreach", `printf '%s\0%s\0' "$name" "$sm_path"`)
	for pair := range slices.Chunk(listed, 2) {
		found = append(found, submodule{pair[0], pair[len(pair)-1]})
	}
	return found, err
}

// fillSubmodules checks out the submodules that the owner has checked out in the source, and no
// others: a branch cannot name a new address to clone from.
func fillSubmodules(ctx context.Context, source git.Repo, root string) error {
	modules, err := submodules(ctx, source)
	for _, module := range modules {
		tree, original, copied := source.In(root), source.In(filepath.Join(source.Dir, module.path)), filepath.Join(root, module.path)
		if path, _ := tree.Run(ctx, "config", "--file=.gitmodules", "submodule."+module.name+".path"); path != module.path || !isFolder(copied) {
			continue
		}
		if err := fillSubmodule(ctx, tree, original, module); err != nil {
			return err
		}
		if err := fillSubmodules(ctx, original, copied); err != nil {
			return err
		}
	}
	return err
}

// fillSubmodule clones the source's copy, which needs no network and has its unpushed commits.
func fillSubmodule(ctx context.Context, tree, original git.Repo, module submodule) error {
	copied := tree.In(filepath.Join(tree.Dir, module.path))
	// More than its .git means that it has been checked out, and may have been worked in since.
	if entries, _ := os.ReadDir(copied.Dir); len(entries) > 1 {
		return nil
	}
	update := []string{"--literal-pathspecs", "submodule", "update", "--quiet", "--checkout", "--", module.path}
	if _, err := tree.Run(ctx, "--literal-pathspecs", "submodule", "init", "--", module.path); err != nil {
		return err
	}
	_, failure := tree.Run(ctx, append([]string{"-c", "protocol.file.allow=always", "-c", "submodule." + module.name + ".url=" + original.Dir}, update...)...)
	if url, _ := original.Run(ctx, "config", "remote.origin.url"); url != "" && platform.Exists(filepath.Join(copied.Dir, ".git")) {
		if _, err := copied.Run(ctx, "config", "remote.origin.url", url); err != nil {
			return err
		}
	}
	if failure != nil {
		// The branch wants a commit that only the submodule's own remote has.
		_, failure = tree.Run(ctx, update...)
	}
	return failure
}

// carrySubmodules gives a fork's submodules the commits and the uncommitted files of the original's.
func carrySubmodules(ctx context.Context, from git.Repo, root string) error {
	modules, err := submodules(ctx, from)
	for _, module := range modules {
		original, copied := from.In(filepath.Join(from.Dir, module.path)), from.In(filepath.Join(root, module.path))
		if !platform.Exists(filepath.Join(copied.Dir, ".git")) {
			continue
		}
		head, err := original.Run(ctx, "rev-parse", "HEAD")
		if err == nil {
			_, err = copied.Run(ctx, "checkout", "--quiet", "--detach", head)
		}
		if err == nil {
			err = cmp.Or(copyUncommitted(ctx, original, copied.Dir), carrySubmodules(ctx, original, copied.Dir))
		}
		if err != nil {
			return err
		}
	}
	return err
}

// strandedSubmodule names a submodule with a commit that exists nowhere else, if there is one.
// A worktree's submodules keep their history inside it.
func strandedSubmodule(ctx context.Context, tree git.Repo, source string) (string, error) {
	modules, err := submodules(ctx, tree)
	for _, module := range modules {
		copied, original := tree.In(filepath.Join(tree.Dir, module.path)), tree.In(filepath.Join(source, module.path))
		commit, err := copied.Run(ctx, "rev-list", "--max-count=1", "--all", "--not", "--remotes", "--tags")
		if err != nil {
			return "", err
		}
		if commit != "" {
			if _, err := original.Run(ctx, "cat-file", "-e", commit); err != nil {
				return module.path, ctx.Err()
			}
		}
		if inner, err := strandedSubmodule(ctx, copied, original.Dir); inner != "" || err != nil {
			return filepath.Join(module.path, inner), err
		}
	}
	return "", err
}
