package conversation

import (
	"context"

	"osmia/core/store"
	"osmia/core/wire"
	"osmia/core/worktree"
)

// VetThread refuses what CreateThread would, for a thread that is to be made later. It returns
// the request with its project, harness, model and mode filled in.
func (e *Engine) VetThread(ctx context.Context, caller Caller, in wire.NewThread) (wire.NewThread, error) {
	tab, err := e.newTab(ctx, caller, in.Setup())
	if err != nil {
		return in, err
	}
	thread, err := e.draftThread(ctx, caller, in)
	if err != nil {
		return in, err
	}
	if err := e.Workspaces.Dispose(ctx, store.Thread{ID: thread.ID, Private: thread.Private, Folders: thread.Folders}); err != nil {
		return in, err
	}
	if err = e.checkSetup(ctx, &tab, thread.Folders); err == nil && in.Worktree {
		err = e.Worktrees.Vet(ctx, worktree.Request{Source: thread.Folders[0], Base: in.Base})
	}
	in.Project, in.Dir = thread.Project.String, ""
	in.Harness, in.Model, in.Effort, in.Permissions = tab.Harness, tab.Model, tab.Effort, tab.Permissions
	return in, err
}
