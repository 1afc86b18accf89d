package api

import (
	"context"

	"osmia/core/wire"
)

func (s *server) bindProjects() {
	bind(s, wire.AddProject, s.Workspaces.AddProject)
	bind(s, wire.ListProjects, noInput(s.Workspaces.Projects))
	bind(s, wire.EditProject, s.Workspaces.EditProject)
	bind(s, wire.RemoveProject, noOutput(func(ctx context.Context, in wire.ProjectRef) error {
		return s.Workspaces.RemoveProject(ctx, in.Project)
	}))
}
