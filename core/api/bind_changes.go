package api

import (
	"context"

	"osmia/core/changes"
	"osmia/core/wire"
)

func (s *server) bindChanges() {
	c := &changes.Changes{Engine: s.Engine}
	bind(s, wire.ListChanges, c.List)
	bind(s, wire.CountChanges, c.Count)
	bind(s, wire.ReadPatches, c.Patches)
	bind(s, wire.ReadSides, c.Sides)
	bindLater(s, wire.StageChanges)
	bindLater(s, wire.DiscardChanges)
	bindLater(s, wire.ListDiscards)
	bindLater(s, wire.UndoDiscard)
	bindLater(s, wire.SendComments)
	bindLater(s, wire.OpenInEditor)
	bindLater(s, wire.ListEditors)
	bindLater(s, wire.GetStanding)
	bindLater(s, wire.ListCommits)
	bindLater(s, wire.DraftMessage)
	bindLater(s, wire.MakeCommit)
	bindLater(s, wire.PushBranch)
	bindLater(s, wire.ProposeBranch)
	bindLater(s, wire.MergeBranch)
	bindLater(s, wire.ContinueMerge)
	bindLater(s, wire.AbortMerge)
	bindLater(s, wire.AssignConflict)
}

func bindLater[In, Out any](s *server, op wire.Op[In, Out]) {
	bind(s, op, func(context.Context, In) (out Out, err error) {
		return out, wire.Errorf(wire.Unavailable, "%s is not available in this build", op.Name)
	})
}
