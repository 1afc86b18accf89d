package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Operations are named for the git command that goes on with them.
const (
	Merging  = "merge"
	Rebasing = "rebase"
)

// Operation is what git has stopped in the middle of. The zero value is nothing.
type Operation struct {
	Name string
	// Branch is the one being rebased, while the head is detached.
	Branch string
	// Stopped is when it reached its present step, if that is known.
	Stopped time.Time
}

// traces are the files that show an operation, in the order that they decide: a rebase may be stopped at a merge.
var traces = []struct{ file, name string }{
	{"rebase-apply/applying", "am"}, {"rebase-apply", Rebasing}, {"rebase-merge", Rebasing},
	{"MERGE_HEAD", Merging}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
}

// Operation says what the checkout is in the middle of.
func (r Repo) Operation(ctx context.Context) Operation {
	dir, err := r.Run(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return Operation{}
	}
	for _, trace := range traces {
		if info, err := os.Lstat(filepath.Join(dir, trace.file)); err == nil {
			op := Operation{Name: trace.name, Stopped: info.ModTime()}
			head, _ := os.ReadFile(filepath.Join(dir, trace.file, "head-name"))
			if branch, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "refs/heads/"); ok {
				op.Branch = branch
			}
			return op
		}
	}
	// A repository that keeps its refs in a table has these two there.
	if r.In(dir).Stat("reftable") != nil {
		for _, trace := range traces[len(traces)-2:] {
			if _, err := r.Run(ctx, "rev-parse", "--quiet", "--verify", trace.file); err == nil {
				return Operation{Name: trace.name}
			}
		}
	}
	return Operation{}
}
