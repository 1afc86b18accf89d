package changes

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osmia/core/git"
	"osmia/core/wire"
)

// Operations are named for the git command that goes on with them.
const (
	merging  = "merge"
	rebasing = "rebase"
)

// operation is what git has stopped in the middle of. The zero value is nothing.
type operation struct {
	name string
	// branch is the one being rebased, while the head is detached.
	branch string
}

// traces are the files that show an operation, in the order that they decide: a rebase may be stopped at a merge.
var traces = []struct{ file, name string }{
	{"rebase-apply/applying", "am"}, {"rebase-apply", rebasing}, {"rebase-merge", rebasing},
	{"MERGE_HEAD", merging}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
}

func (k checkout) operation(ctx context.Context) operation {
	dir := k.gitDir(ctx)
	for _, trace := range traces {
		if exists(filepath.Join(dir, trace.file)) {
			op := operation{name: trace.name}
			head, _ := os.ReadFile(filepath.Join(dir, trace.file, "head-name"))
			if branch, ok := strings.CutPrefix(strings.TrimSpace(string(head)), localRefs); ok {
				op.branch = branch
			}
			return op
		}
	}
	// A repository that keeps its refs in a table has these two there.
	if exists(filepath.Join(dir, "reftable")) {
		for _, trace := range traces[len(traces)-2:] {
			if k.commitOf(ctx, trace.file) != "" {
				return operation{name: trace.name}
			}
		}
	}
	return operation{}
}

// unresolved lists the conflicted files that still need somebody. A text is done once its markers
// are gone, since an agent in a sandbox often cannot stage. Any other conflict is done once it is staged.
func (k checkout) unresolved(ctx context.Context, status git.Status) (paths []string) {
	conflicted := where(status.Changes, isConflicted)
	answer, _ := k.OnPaths(ctx, git.Paths(conflicted...), "check-attr", "merge")
	unmarkable := map[string]bool{}
	for record := range slices.Chunk(strings.Split(string(answer), "\x00"), 3) {
		unmarkable[record[0]] = len(record) == 3 && !slices.Contains([]string{"unspecified", "set", "text"}, record[2])
	}
	for _, c := range conflicted {
		if !c.Marked || unmarkable[c.Path] || !k.isCleanText(c.Path) {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

func (k checkout) isCleanText(path string) bool {
	if info := k.Stat(path); info == nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(filepath.Join(k.Dir, path))
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	reader := bufio.NewReader(file)
	for starts := true; ; {
		piece, goesOn, err := reader.ReadLine()
		if err != nil {
			return err == io.EOF
		}
		if bytes.IndexByte(piece, 0) >= 0 || starts && (bytes.HasPrefix(piece, []byte("<<<<<<<")) || bytes.HasPrefix(piece, []byte(">>>>>>>"))) {
			return false
		}
		starts = !goesOn
	}
}

func (k checkout) checkResolved(ctx context.Context, status git.Status) error {
	if paths := k.unresolved(ctx, status); len(paths) > 0 {
		return wire.Errorf(wire.Conflict, "there are still conflicts in %s; resolve and stage them, or hand them to the agent with `osmia git resolve %s`", some(spelled(paths)), k.thread.ID)
	}
	return nil
}

func (k checkout) mustBeStopped(ctx context.Context) (operation, error) {
	op := k.operation(ctx)
	if op.name == "" {
		return op, wire.Errorf(wire.Conflict, "git is not in the middle of a merge or a rebase; see `osmia git status %s`", k.thread.ID)
	}
	return op, nil
}

// Continue stages the resolved files and goes on. A rebase may stop again.
func (c *Changes) Continue(ctx context.Context, ref wire.FolderRef) (wire.MergeResult, error) {
	return edit(ctx, c, ref, func(ctx context.Context, k checkout) (none wire.MergeResult, err error) {
		op, err := k.mustBeStopped(ctx)
		if err != nil {
			return none, err
		}
		status, err := k.Status(ctx)
		if err != nil {
			return none, err
		}
		if err := k.checkResolved(ctx, status); err != nil {
			return none, err
		}
		// A resolution often reaches into other files, and a rebase will not go on while they are unstaged.
		if err := k.stage(ctx, where(status.Changes, func(c git.Change) bool { return !c.Untracked })); err != nil {
			return none, err
		}
		step := "--continue"
		// Only a merge and a rebase go on by themselves when the resolution leaves nothing to commit.
		if _, err := k.Run(ctx, "diff-index", "--cached", "--quiet", git.Head, "--"); err == nil && op.name != merging && op.name != rebasing {
			step = "--skip"
		}
		return k.attempt(ctx, "Finished the "+op.name+".", op.name, step)
	})
}

// Abort gives up the operation.
func (c *Changes) Abort(ctx context.Context, ref wire.FolderRef) (wire.None, error) {
	return edit(ctx, c, ref, func(ctx context.Context, k checkout) (none wire.None, err error) {
		op, err := k.mustBeStopped(ctx)
		if err != nil {
			return none, err
		}
		if said, err := k.aloud(ctx, op.name, "--abort"); err != nil {
			return none, failure("the "+op.name+" was not aborted", said)
		}
		return none, nil
	})
}

// Resolve asks the agent to resolve the conflicts.
func (c *Changes) Resolve(ctx context.Context, in wire.AgentErrand) (none wire.Prompt, err error) {
	k, err := c.open(ctx, in.FolderRef)
	if err != nil {
		return none, err
	}
	status, err := k.Status(ctx)
	if err != nil {
		return none, err
	}
	paths := spelled(k.unresolved(ctx, status))
	if len(paths) == 0 {
		return none, wire.Errorf(wire.Conflict, "there are no conflicts to resolve; see `osmia git status %s`", k.thread.ID)
	}
	op := k.operation(ctx)
	var text strings.Builder
	fmt.Fprintf(&text, "%s has left conflicts in these files:\n\n", code(strings.TrimSpace("git "+op.name)))
	for _, path := range paths[:min(len(paths), draftFiles)] {
		fmt.Fprintf(&text, "- %s\n", code(k.asAgentSees(k.Dir, path)))
	}
	if len(paths) > draftFiles {
		fmt.Fprintf(&text, "- and %d more, which `git status` lists\n", len(paths)-draftFiles)
	}
	if op.name == rebasing {
		text.WriteString("\nIn a rebase, HEAD is the side being rebased onto, and the other side is this branch's own commit, REBASE_HEAD.\n")
	}
	text.WriteString("\nResolve each so that what both sides meant is kept, and remove the markers. Where a file has none, because one side " +
		"deleted it or it is binary, settle it with `git add` or `git rm`. Check that the result works, then tell me what you chose. " +
		"Do not commit, continue or abort: I will look first.")
	return c.tell(ctx, in, text.String())
}
