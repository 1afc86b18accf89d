package worktree

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osmia/core/git"
	"osmia/core/platform"
	"osmia/core/store"
	"osmia/core/wire"
	"osmia/core/workspace"
)

// CheckDisposable refuses if deleting one of the worktree's threads would lose work.
func (w *Worktrees) CheckDisposable(ctx context.Context, id string) error {
	row, last, err := w.lastThread(ctx, id)
	if !last {
		return err
	}
	if platform.Exists(filepath.Join(entryOf(row), "locked")) {
		return wire.Errorf(wire.Conflict, "the worktree has been locked; run `git worktree unlock .` in %s, or delete the thread with --force", row.Root)
	}
	if user, err := w.otherUser(ctx, row); user != "" || err != nil {
		return cmp.Or(err, error(wire.Errorf(wire.Conflict,
			"%s has a folder in the thread's worktree; take that folder from it first, or delete the thread with --force, which leaves the worktree in place", user)))
	}
	losses, err := w.losses(ctx, row)
	return refusal(row, losses, err)
}

// otherUser names a project or a thread that has been given a folder in a worktree which has at most one thread of its own.
func (w *Worktrees) otherUser(ctx context.Context, row store.Worktree) (string, error) {
	own, err := w.Store.WorktreeThreads(ctx, store.Optional(row.ID))
	if err != nil || !platform.Exists(row.Root) {
		return "", err
	}
	return workspace.OtherUser(ctx, w.Store.Queries, row.Root, cmp.Or(own...))
}

func refusal(row store.Worktree, losses []string, err error) error {
	if err != nil {
		return wire.Errorf(wire.Conflict, "git cannot tell what deleting %s would lose (%s); keep the thread in the archive, or delete it with --force", row.Root, said(err))
	}
	if len(losses) > 0 {
		return wire.Errorf(wire.Conflict, "deleting the thread's worktree would lose %s; keep the thread in the archive, or delete it with --force", strings.Join(losses, ", and "))
	}
	return nil
}

// lastThread reports whether the worktree goes with the next thread that is deleted.
func (w *Worktrees) lastThread(ctx context.Context, id string) (row store.Worktree, last bool, err error) {
	threads, err := w.Store.WorktreeThreads(ctx, store.Optional(id))
	if len(threads) == 1 {
		row, err = w.Store.GetWorktree(ctx, id)
	}
	return row, err == nil && len(threads) == 1, err
}

func (w *Worktrees) losses(ctx context.Context, row store.Worktree) (losses []string, err error) {
	repo, err := w.shared(ctx, row)
	if err != nil {
		return nil, err
	}
	if entries, _ := os.ReadDir(row.Root); len(entries) > 0 {
		if losses, err = w.lossesInFolder(ctx, row); err != nil {
			return nil, err
		}
	}
	commits, err := strandedCommits(ctx, repo, row)
	return append(losses, commits...), err
}

func strandedCommits(ctx context.Context, repo git.Repo, row store.Worktree) (losses []string, err error) {
	if !platform.Exists(row.Repository) {
		return nil, nil
	}
	// The worktree's HEAD counts too: it may be detached, as in a rebase.
	tips := []string{"refs/heads/" + row.Branch, "worktrees/" + filepath.Base(row.Root) + "/HEAD"}
	listed, err := repo.Run(ctx, slices.Concat([]string{"rev-list", "--ignore-missing", "--topo-order"}, tips,
		[]string{"--not", "--exclude=" + row.Branch, "--branches", "--remotes", "--tags", "--"})...)
	if commits := strings.Fields(listed); len(commits) > 0 && !squashed(ctx, repo, row, tips) {
		losses = append(losses, wire.Counted(len(commits), "commit")+" neither merged nor pushed")
	}
	return losses, err
}

func (w *Worktrees) lossesInFolder(ctx context.Context, row store.Worktree) (losses []string, err error) {
	tree, err := w.Git.At(ctx, row.Root)
	if err != nil {
		return nil, err
	}
	// Without its link to the repository, git would report on one further up.
	tree = tree.With("GIT_CEILING_DIRECTORIES=" + filepath.Dir(row.Root))
	paths, err := unsaved(ctx, tree, row)
	if err != nil {
		return nil, err
	}
	if len(paths) > 0 {
		shown := strings.Join(paths[:min(len(paths), 3)], ", ")
		if len(paths) > 3 {
			shown += ", …"
		}
		losses = append(losses, fmt.Sprintf("%s (%s)", wire.Counted(len(paths), "uncommitted file"), shown))
	}
	listed, err := tree.List(ctx, "worktree", "list", "--porcelain", "-z")
	if err != nil {
		return nil, err
	}
	// Harnesses make these for their helpers, often in an ignored folder.
	for _, line := range listed {
		if inner, ok := strings.CutPrefix(line, "worktree "+row.Root+"/"); ok && platform.Exists(filepath.Join(row.Root, inner)) {
			losses = append(losses, "the worktree "+inner+" inside it")
		}
	}
	module, err := strandedSubmodule(ctx, tree, sourceRoot(row))
	if module != "" {
		losses = append(losses, "unpushed commits in the submodule "+module)
	}
	if err != nil {
		return nil, err
	}
	nested, err := nestedWork(ctx, tree)
	if nested != "" {
		losses = append(losses, "uncommitted or unpushed work in the repository "+nested+" inside it")
	}
	return losses, err
}

// unsaved lists the files that exist only here. A preserved one counts, ignored or not, unless the source has the same.
func unsaved(ctx context.Context, tree git.Repo, row store.Worktree) ([]string, error) {
	paths, err := edited(ctx, tree)
	if err != nil || !platform.Exists(row.Dir) {
		return paths, err
	}
	config, _ := workspace.ReadConfig(row.Source)
	patterns := slices.DeleteFunc(config.PreservePatterns, func(pattern string) bool { return !filepath.IsLocal(pattern) })
	names, err := preserved(ctx, tree.In(row.Dir), patterns)
	copies := map[string]bool{}
	for _, name := range names {
		path, _ := filepath.Rel(row.Root, filepath.Join(row.Dir, name))
		paths, copies[path] = append(paths, path), sameFile(row.Source, row.Dir, name)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return copies[path] }), err
}

func sameFile(source, dir, name string) bool {
	if link, err := os.Readlink(filepath.Join(dir, name)); err == nil {
		original, _ := os.Readlink(filepath.Join(source, name))
		return link == original
	}
	for _, folder := range []string{source, dir} {
		if info, err := os.Stat(filepath.Join(folder, name)); err != nil || !info.Mode().IsRegular() {
			return false
		}
	}
	original, err := os.ReadFile(filepath.Join(source, name))
	copied, err2 := os.ReadFile(filepath.Join(dir, name))
	return err == nil && err2 == nil && bytes.Equal(original, copied)
}

// squashed reports whether the base has the changes of the tips under other commits, as after a squash or a rebase.
func squashed(ctx context.Context, repo git.Repo, row store.Worktree, tips []string) bool {
	return slices.ContainsFunc([]string{row.Base, row.Base + "@{upstream}"}, func(base string) bool {
		tree, err := repo.Run(ctx, "rev-parse", "--verify", "--end-of-options", base+"^{tree}")
		return err == nil && !slices.ContainsFunc(tips, func(tip string) bool {
			merged, _ := repo.Run(ctx, "merge-tree", "--write-tree", "--end-of-options", base, tip)
			// Commits that add up to nothing were not merged, and may still matter.
			_, changes := repo.Run(ctx, "diff", "--quiet", "--no-ext-diff", "--end-of-options", base+"..."+tip)
			return merged != tree || !git.Exited(changes, 1)
		})
	})
}
