package api

import "osmia/core/wire"

func (s *server) bindWorktrees() {
	bind(s, wire.ListBranches, s.Engine.Branches)
	bind(s, wire.RunSetup, s.Engine.RunSetup)
	bind(s, wire.SkipSetup, s.Engine.SkipSetup)
	bind(s, wire.RemakeWorktree, s.Engine.RemakeWorktree)
	bind(s, wire.TrustWorktree, s.Engine.TrustWorktree)
}
