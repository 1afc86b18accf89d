package forecast

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"osmia/core/git"
)

// base is the branch that a checkout's work will land on. The zero value is none.
type base struct{ branch, tip string }

// branches is a repository's branches, read once for each forecast.
type branches struct {
	refs git.Refs
	// usual is the default branch.
	usual func() git.Ref
}

func readBranches(ctx context.Context, repo git.Repo) (branches, error) {
	refs, err := repo.Refs(ctx)
	return branches{refs, sync.OnceValue(func() git.Ref { return repo.DefaultAmong(ctx, refs) })}, err
}

// findBase is what the worktree was made from or, failing that, the default branch.
func (c *checkout) findBase(ctx context.Context, all branches) base {
	ref, found := git.Ref{}, false
	if tree := c.threads[0].Worktree; tree != nil {
		ref, found = all.refs.Find(tree.Base)
	}
	if !found {
		ref = all.usual()
	}
	if head, _ := os.ReadFile(filepath.Join(c.gitDir, "HEAD")); strings.TrimSpace(string(head)) == "ref: refs/heads/"+ref.Name {
		return base{}
	}
	// Few people keep their own copy of the base up to date, and what they have fetched is what the work will meet.
	if fetched, ok := all.refs.Find("origin/" + ref.Name); ok && fetched.Commit != ref.Commit {
		if shared, _ := c.ask(ctx, "merge-base", ref.Commit, fetched.Commit); shared == ref.Commit {
			ref = fetched
		}
	}
	return base{branch: ref.Name, tip: ref.Commit}
}
