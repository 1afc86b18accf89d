package changes

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"osmia/core/git"
	"osmia/core/wire"
)

func (k checkout) checkResolved(ctx context.Context, status git.Status) error {
	if paths := k.Unresolved(ctx, status.Changes); len(paths) > 0 {
		return wire.Errorf(wire.Conflict, "there are still conflicts in %s; resolve and stage them, or hand them to the agent with `osmia git resolve %s`", some(spelled(paths)), k.thread.ID)
	}
	return nil
}

func (k checkout) mustBeStopped(ctx context.Context) (git.Operation, error) {
	op := k.Operation(ctx)
	if op.Name == "" {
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
		if _, err := k.Run(ctx, "diff-index", "--cached", "--quiet", git.Head, "--"); err == nil && op.Name != git.Merging && op.Name != git.Rebasing {
			step = "--skip"
		}
		return k.attempt(ctx, "Finished the "+op.Name+".", op.Name, step)
	})
}

// Abort gives up the operation.
func (c *Changes) Abort(ctx context.Context, ref wire.FolderRef) (wire.None, error) {
	return edit(ctx, c, ref, func(ctx context.Context, k checkout) (none wire.None, err error) {
		op, err := k.mustBeStopped(ctx)
		if err != nil {
			return none, err
		}
		if err := c.keepUncommitted(ctx, k, op); err != nil {
			return none, err
		}
		if said, err := k.aloud(ctx, op.Name, "--abort"); err != nil {
			return none, failure("the "+op.Name+" was not aborted", said)
		}
		return none, nil
	})
}

// keepUncommitted records as a discard the files that an abort puts back, which include edits that have nothing to do with it.
func (c *Changes) keepUncommitted(ctx context.Context, k checkout, op git.Operation) error {
	status, err := k.Status(ctx)
	paths := git.Paths(where(status.Changes, func(c git.Change) bool { return !c.Untracked && !isRepository(c) })...)
	if len(paths) == 0 {
		return err
	}
	committed, err := k.Entries(ctx, cmp.Or(k.commitOf(ctx, localRefs+op.Branch), status.Head), paths)
	if err != nil {
		return err
	}
	// With no status, nothing is noted as staged: the index means nothing once the operation is gone.
	files, err := k.note(ctx, git.Status{}, paths, committed)
	if err == nil {
		_, err = c.keep(ctx, k, paths, files)
	}
	return err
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
	paths := spelled(k.Unresolved(ctx, status.Changes))
	if len(paths) == 0 {
		return none, wire.Errorf(wire.Conflict, "there are no conflicts to resolve; see `osmia git status %s`", k.thread.ID)
	}
	op := k.Operation(ctx)
	var text strings.Builder
	fmt.Fprintf(&text, "%s has left conflicts in these files:\n\n", code(strings.TrimSpace("git "+op.Name)))
	for _, path := range paths[:min(len(paths), draftFiles)] {
		fmt.Fprintf(&text, "- %s\n", code(k.asAgentSees(k.Dir, path)))
	}
	if len(paths) > draftFiles {
		fmt.Fprintf(&text, "- and %d more, which `git status` lists\n", len(paths)-draftFiles)
	}
	if op.Name == git.Rebasing {
		text.WriteString("\nIn a rebase, HEAD is the side being rebased onto, and the other side is this branch's own commit, REBASE_HEAD.\n")
	}
	text.WriteString("\nResolve each so that what both sides meant is kept, and remove the markers. Where a file has none, because one side " +
		"deleted it or it is binary, settle it with `git add` or `git rm`. Check that the result works, then tell me what you chose. " +
		"Do not commit, continue or abort: I will look first.")
	return c.tell(ctx, in, text.String())
}
