package api

import (
	"osmia/core/changes"
	"osmia/core/wire"
)

func (s *server) bindChanges() {
	c := &changes.Changes{Engine: s.Engine, Pulls: s.Pulls}
	bind(s, wire.ListChanges, c.List)
	bind(s, wire.CountChanges, c.Count)
	bind(s, wire.ReadPatches, c.Patches)
	bind(s, wire.ReadSides, c.Sides)
	bind(s, wire.StageChanges, c.Stage)
	bind(s, wire.DiscardChanges, c.Discard)
	bind(s, wire.ListDiscards, c.Discards)
	bind(s, wire.UndoDiscard, c.Undo)
	bind(s, wire.SendComments, c.Comment)
	bind(s, wire.OpenInEditor, c.OpenEditor)
	bind(s, wire.ListEditors, noInput(c.Editors))
	bind(s, wire.GetStanding, c.Standing)
	bind(s, wire.ListCommits, c.Commits)
	bind(s, wire.DraftMessage, c.Draft)
	bind(s, wire.MakeCommit, c.Commit)
	bind(s, wire.PushBranch, c.Push)
	bind(s, wire.ProposeBranch, c.Propose)
	bind(s, wire.MergeBranch, c.Merge)
	bind(s, wire.ContinueMerge, c.Continue)
	bind(s, wire.AbortMerge, c.Abort)
	bind(s, wire.AssignConflict, c.Resolve)
}
