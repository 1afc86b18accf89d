package conversation

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"osmia/core/store"
	"osmia/core/wire"
	"osmia/core/worktree"
)

// recoverWorktrees takes up what an earlier daemon was doing to worktrees.
func (e *Engine) recoverWorktrees(ctx context.Context) error {
	deleting, err := e.Worktrees.Recover(ctx)
	for _, id := range deleting {
		e.working.Go(func() {
			if err := e.Delete(ctx, wire.ThreadDeletion{ThreadRef: wire.ThreadRef{Thread: id}}); err != nil && ctx.Err() == nil {
				slog.Warn("finishing a thread's deletion", "thread", id, "error", err)
			}
		})
	}
	return err
}

// addThread inserts a thread that works in the worktree just made for it, if there is one.
// Otherwise it shares any worktree that its folder is in, which then stays as long as it does.
func (e *Engine) addThread(ctx context.Context, tx *store.Tx, thread store.AddThreadParams, made store.Worktree) (err error) {
	id := made.ID
	if id == "" {
		id, err = worktree.Holding(ctx, tx.Queries, thread.Folders[0])
	} else {
		thread.Folders, thread.Branch = slices.Concat([]string{made.Dir}, thread.Folders[1:]), made.Branch
		err = e.Worktrees.Attach(ctx, tx, made)
	}
	if err != nil {
		return err
	}
	thread.Worktree = store.Optional(id)
	return tx.AddThread(ctx, thread)
}

// handOver starts the setup of a worktree that got its thread, and removes one that did not.
func (e *Engine) handOver(made store.Worktree, thread string) error {
	if made.ID == "" {
		return nil
	}
	if err := e.Worktrees.Release(e.lifetime, made.ID); err != nil {
		return err
	}
	if err := e.Worktrees.Begin(made.ID, thread); !store.Missing(err) {
		return err
	}
	return nil
}

// heldByWorktree reports whether prompts must wait for a setup. One whose worktree is missing fails instead.
func (r *runner) heldByWorktree(ctx context.Context) bool {
	thread := r.row.Thread
	if !thread.Worktree.Valid {
		return false
	}
	state, err := r.Worktrees.State(ctx, thread.Worktree.String)
	switch {
	case err != nil:
		r.due(time.Now().Add(time.Second))
	case state != wire.WorktreeMissing:
		return state.Holds()
	case r.process != nil:
		// It would stay in the deleted folder even once there is a new one.
		r.end(wire.TurnStopped, "The worktree is missing.")
	default:
		if next, err := r.Store.NextPrompt(ctx, r.id); err == nil {
			r.drop(next, wire.TurnFailed, "The agent could not start: "+worktree.Missing(thread.ID).Error()+".")
		}
	}
	return true
}

// Branches lists what a new worktree of a project's or a thread's primary folder could start from.
func (e *Engine) Branches(ctx context.Context, in wire.BranchQuery) (wire.Branches, error) {
	folders, err := e.Workspaces.FoldersOf(ctx, in.Place)
	if len(folders) == 0 {
		return wire.Branches{Names: []string{}}, err
	}
	return e.Worktrees.Branches(ctx, folders[0], in.Query)
}

// RunSetup sets a thread's worktree up again.
func (e *Engine) RunSetup(ctx context.Context, ref wire.ThreadRef) (wire.Thread, error) {
	return e.onWorktree(ctx, ref, e.Worktrees.Retry)
}

// SkipSetup lets a thread's prompts go on without its setup.
func (e *Engine) SkipSetup(ctx context.Context, ref wire.ThreadRef) (wire.Thread, error) {
	return e.onWorktree(ctx, ref, func(id, thread string) error { return e.Worktrees.Skip(ctx, id, thread) })
}

// RemakeWorktree makes a thread's missing worktree again.
func (e *Engine) RemakeWorktree(ctx context.Context, ref wire.ThreadRef) (wire.Thread, error) {
	return e.onWorktree(ctx, ref, func(id, thread string) error {
		if state, err := e.Worktrees.State(ctx, id); err != nil || state != wire.WorktreeMissing {
			return cmp.Or(err, error(wire.Errorf(wire.Conflict, "the thread's worktree is not missing; to set it up again, use `osmia worktree setup %s`", thread)))
		}
		if err := e.vacate(ctx, id); err != nil {
			return err
		}
		return e.Worktrees.Remake(id, thread)
	})
}

// vacate returns once no harness is left in a missing worktree.
func (e *Engine) vacate(ctx context.Context, id string) error {
	tabs, err := e.Store.WorktreeConversations(ctx, store.Optional(id))
	for _, tab := range tabs {
		e.nudge(tab, false)
		err = errors.Join(err, e.Store.Await(ctx, func() (bool, error) {
			if row, _ := e.Store.GetConversation(ctx, tab); row.Conversation.Turn != "" {
				return false, wire.Errorf(wire.Conflict, "an agent is still working in the missing worktree; stop it with `osmia thread stop %s`", row.Thread.ID)
			}
			_, err := e.Store.GetRun(ctx, tab)
			if store.Missing(err) {
				return true, nil
			}
			return false, err
		}))
	}
	return err
}

func (e *Engine) onWorktree(ctx context.Context, ref wire.ThreadRef, act func(id, thread string) error) (wire.Thread, error) {
	row, err := Find(ctx, e.Store.Queries, wire.Target{Thread: ref.Thread})
	thread := row.Thread
	if err == nil && !thread.Worktree.Valid {
		err = wire.Errorf(wire.Invalid, "that thread has no worktree; give it one with `osmia thread fork %s --worktree`", thread.ID)
	}
	if err = cmp.Or(err, CheckOpen(thread.ID, thread.Archived)); err == nil {
		err = act(thread.Worktree.String, thread.ID)
	}
	if err != nil {
		return wire.Thread{}, err
	}
	return e.Thread(ctx, thread.ID)
}
