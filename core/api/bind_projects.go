package api

import (
	"cmp"
	"context"

	"osmia/core/wire"
	"osmia/core/workspace"
	"osmia/core/worktree"
)

func (s *server) bindProjects() {
	bind(s, wire.AddProject, s.Workspaces.AddProject)
	bind(s, wire.CreateProject, s.Workspaces.CreateProject)
	bind(s, wire.ListProjects, noInput(s.Workspaces.Projects))
	bind(s, wire.EditProject, s.Workspaces.EditProject)
	bind(s, wire.RemoveProject, noOutput(func(ctx context.Context, in wire.ProjectRef) error {
		return s.Workspaces.RemoveProject(ctx, in.Project)
	}))
	bind(s, wire.StartClone, s.Clones.Start)
	bind(s, wire.ListClones, noInput(s.Clones.List))
	bind(s, wire.DropClone, noOutput(s.Clones.Drop))
	bind(s, wire.EditGrants, s.editGrants)
	bind(s, wire.GetConfig, s.Workspaces.Config)
	bind(s, wire.EditConfig, s.Workspaces.EditConfig)
	bind(s, wire.ListActions, s.listActions)
	bind(s, wire.RunAction, s.runAction)
}

func (s *server) editGrants(ctx context.Context, in wire.GrantEdit) (wire.Thread, error) {
	id, err := s.Workspaces.EditGrants(ctx, in)
	if err != nil {
		return wire.Thread{}, err
	}
	return s.Engine.Thread(ctx, id)
}

func (s *server) listActions(ctx context.Context, in wire.FolderRef) (wire.ConfigFile, error) {
	thread, err := s.Engine.FindThread(ctx, in.ThreadRef)
	if err != nil {
		return wire.ConfigFile{}, err
	}
	return workspace.ConfigOf(thread, in.Folder)
}

func (s *server) runAction(ctx context.Context, in wire.ActionRun) (wire.Terminal, error) {
	thread, err := s.Engine.FindThread(ctx, in.ThreadRef)
	if err != nil {
		return wire.Terminal{}, err
	}
	if thread.Worktree != nil && thread.Worktree.Untrusted && cmp.Or(in.Folder, thread.Dir) == thread.Dir {
		return wire.Terminal{}, worktree.Untrusted(thread.ID)
	}
	action, err := workspace.FindAction(thread, in)
	if err != nil {
		return wire.Terminal{}, err
	}
	return s.Terminals.RunAction(ctx, thread, in.Folder, action)
}
