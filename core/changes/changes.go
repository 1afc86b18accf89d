// Package changes shows what has changed in a thread's folders and moves it along: stage,
// discard, comment, commit, push, propose and merge. Git holds the state, so each call looks
// afresh. The store has only what git cannot know: discards to undo.
package changes

import (
	"context"
	"errors"
	"strings"

	"osmia/core/conversation"
	"osmia/core/git"
	"osmia/core/pull"
	"osmia/core/wire"
	"osmia/core/workspace"
)

// Changes works on the folders of one engine's threads.
type Changes struct {
	Engine *conversation.Engine
	Pulls  *pull.Pulls
}

// Sweep clears up after earlier daemons. It returns once any git that they left running has ended.
func (c *Changes) Sweep(ctx context.Context) {
	c.sweepDiscards(ctx)
	c.adoptOrphans(ctx)
}

// checkout is the repository that a thread's folder is in. Its git runs at the root.
type checkout struct {
	git.Repo
	thread wire.Thread
	folder string
	// errand is set during a write.
	errand *errand
}

// incomparable is a state with nothing to show, which a list reports in place of failing.
type incomparable struct{ reason *wire.Error }

func (i incomparable) Error() string { return i.reason.Message }
func (i incomparable) Unwrap() error { return i.reason }

func nothingToCompare(format string, args ...any) error {
	return incomparable{wire.Errorf(wire.Conflict, format, args...)}
}

// pick finds the folder that a reference means, in a repository or not.
func (c *Changes) pick(ctx context.Context, ref wire.FolderRef) (k checkout, err error) {
	if k.thread, err = c.Engine.FindThread(ctx, ref.ThreadRef); err != nil {
		return k, err
	}
	if k.folder, err = k.thread.Pick(ref.Folder); err != nil {
		return k, err
	}
	if err := workspace.CheckFolder(k.folder); err != nil {
		return k, nothingToCompare("%v", err)
	}
	return k, nil
}

func (c *Changes) open(ctx context.Context, ref wire.FolderRef) (checkout, error) {
	k, err := c.pick(ctx, ref)
	if err != nil {
		return k, err
	}
	if k.Repo, err = c.Engine.Workspaces.Git.At(ctx, k.folder); err != nil {
		return k, err
	}
	// A private folder is no part of a repository of dotfiles that happens to hold the data folder.
	k.Dir, err = k.With("GIT_CEILING_DIRECTORIES="+c.Engine.Home.Work()).Run(ctx, "rev-parse", "--show-toplevel")
	if refusal, ok := errors.AsType[*git.Error](err); ok && (strings.Contains(refusal.Said, "not a git repository") || strings.Contains(refusal.Said, "in a work tree")) {
		return k, nothingToCompare("%s is not in a git repository; run `git init` there, or look at this turn's changes", k.folder)
	}
	return k, err
}

// ask is a git whose failure only means that the answer is empty.
func (k checkout) ask(ctx context.Context, args ...string) string {
	answer, err := k.Run(ctx, args...)
	if err != nil {
		return ""
	}
	return answer
}

// commitOf is the id that a name stands for, or empty.
func (k checkout) commitOf(ctx context.Context, name string) string {
	return k.ask(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
}

// contains reports whether one commit has another in its history.
func (k checkout) contains(ctx context.Context, commit, ancestor string) bool {
	_, err := k.Run(ctx, "merge-base", "--is-ancestor", ancestor, commit)
	return err == nil
}
