package api

import "osmia/core/wire"

func (s *server) bindPulls() {
	p := s.Pulls
	bind(s, wire.ListPulls, p.List)
	bind(s, wire.GetPull, p.Get)
	bind(s, wire.ListPullFiles, p.Files)
	bind(s, wire.CountPullLines, p.Count)
	bind(s, wire.ReadPullPatch, p.Patches)
	bind(s, wire.ReadPullSides, p.Sides)
	bind(s, wire.ReadPullImage, p.Image)

	bind(s, wire.CommentOnPull, p.Comment)
	bind(s, wire.EditPullComment, noOutput(p.EditComment))
	bind(s, wire.DeletePullComment, noOutput(p.DeleteComment))
	bind(s, wire.ReactToComment, noOutput(p.React))
	bind(s, wire.ResolvePullThread, noOutput(p.SetResolved))
	bind(s, wire.EditPull, p.Edit)
	bind(s, wire.MergePullRequest, p.Merge)

	bind(s, wire.GetPending, p.Pending)
	bind(s, wire.EditPending, p.EditPending)
	bind(s, wire.DiscardPending, p.DiscardPending)
	bind(s, wire.SubmitPending, p.SubmitPending)

	bind(s, wire.LinkPull, p.Link)
	bind(s, wire.UnlinkPull, p.Unlink)
	bind(s, wire.FindPulls, p.Find)
}
