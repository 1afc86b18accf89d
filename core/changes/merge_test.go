package changes_test

import (
	"os"
	"path/filepath"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func (r *rig) merge(direction wire.MergeDirection, rebase bool, conflicts ...string) {
	r.t.Helper()
	result := testbed.Call(r.Bed, wire.MergeBranch, wire.MergeOrder{FolderRef: r.ref, Direction: direction, Rebase: rebase})
	r.equal("the conflicts", result.Conflicts, conflicts)
}

// diverge moves to a worktree, and commits a file there and another on its base.
func (r *rig) diverge(ours, theirs string) (base string) {
	r.start(wire.NewThread{Worktree: true})
	r.Commit(r.dir, ours, "ours\n")
	r.Commit(r.source, theirs, "theirs\n")
	return r.Git(r.source, "rev-parse", "HEAD")
}

func TestMerging(t *testing.T) {
	scenes(t, map[string]func(*rig){
		"landing keeps what the owner is editing": func(r *rig) {
			base := r.diverge("a", "other")
			r.git("config", "merge.autoStash", "true")
			r.Write(r.source, "a", "half typed\n", "src/b", "half typed\n")
			refused(r, wire.MergeBranch, wire.MergeOrder{FolderRef: r.ref, Direction: wire.MergeLand}, "trunk, in "+r.source, "would be overwritten")
			r.Git(r.source, "restore", "a")
			r.merge(wire.MergeLand, false)
			r.equal("the parents", r.git("log", "-1", "--format=%P", "trunk"), base+" "+r.git("rev-parse", "HEAD"))
			r.equal("the owner's folder", r.Git(r.source, "status", "--porcelain"), "M src/b")
			r.next(wire.StepNone)
		},
		"landing by rebase on a base that is not checked out": func(r *rig) {
			base := r.diverge("a", "other")
			r.Git(r.source, "switch", "--quiet", "--create", "elsewhere")
			r.Write(r.dir, "forgotten", "f\n")
			refused(r, wire.MergeBranch, wire.MergeOrder{FolderRef: r.ref, Direction: wire.MergeLand}, "uncommitted changes in forgotten")
			r.must(os.Remove(r.path("forgotten")))
			r.merge(wire.MergeLand, true)
			r.equal("the parents", r.git("log", "-1", "--format=%P", "trunk"), base)
		},
		"the agent resolves a conflict": func(r *rig) {
			base := r.diverge("a", "a")
			r.merge(wire.MergeLand, false, "a")
			r.equal("the owner's folder", r.Git(r.source, "status", "--porcelain"), "")
			r.equal("the operation", r.next(wire.StepResolve).Operation, "merge")
			r.lists(wire.ScopeUncommitted, "conflicted a")
			patches := testbed.Call(r.Bed, wire.ReadPatches, wire.PatchQuery{DiffQuery: wire.DiffQuery{FolderRef: r.ref}, Files: []wire.FileName{{Path: "a"}}})
			r.mentions(patches[0].Text, "+<<<<<<<", "+theirs", "+>>>>>>> trunk")
			refused(r, wire.ContinueMerge, r.ref, "still conflicts in a")
			refused(r, wire.MakeCommit, wire.NewCommit{FolderRef: r.ref, Message: "x", All: true}, "still conflicts in a")
			r.mentions(testbed.Call(r.Bed, wire.AssignConflict, wire.AgentErrand{FolderRef: r.ref}).Text, "`git merge`", "- `a`")
			r.thread.Ask(`!write a both`)
			r.lists(wire.ScopeUncommitted, "modified a")
			r.lists(wire.ScopeBranch, "modified a")
			r.next(wire.StepContinue)
			testbed.Call(r.Bed, wire.ContinueMerge, r.ref)
			r.next(wire.StepLand)
			r.merge(wire.MergeLand, false)
			r.equal("the base's first parent", r.git("rev-parse", "trunk^"), base)
			r.equal("the file", r.git("show", "trunk:a"), "both")
		},
		"a rebase stops twice": func(r *rig) {
			r.diverge("a", "a")
			r.Commit(r.dir, "src/b", "ours\n")
			r.must(os.Remove(filepath.Join(r.source, "src/b")))
			r.Commit(r.source)
			head := r.git("rev-parse", "HEAD")
			r.merge(wire.MergeUpdate, true, "a")
			r.equal("the branch", r.next(wire.StepResolve).Branch, r.thread.Now().Worktree.Branch)
			r.lists(wire.ScopeBranch, "conflicted a")
			before := r.state()
			testbed.Call(r.Bed, wire.DiscardChanges, r.files("a"))
			testbed.Call(r.Bed, wire.UndoDiscard, wire.DiscardUndo{FolderRef: r.ref})
			r.equal("the conflict, after a discard and its undo", r.state(), before)
			r.Write(r.dir, "a", "theirs\n")
			r.equal("the next conflicts", testbed.Call(r.Bed, wire.ContinueMerge, r.ref).Conflicts, "[src/b]")
			// One side deleted it, so it has no markers to go by.
			r.next(wire.StepResolve)
			testbed.Call(r.Bed, wire.AbortMerge, r.ref)
			r.equal("the head", r.next(wire.StepLand).Head, head)
		},
		"an abort keeps what was uncommitted": func(r *rig) {
			r.diverge("a", "a")
			r.merge(wire.MergeUpdate, true, "a")
			r.Write(r.dir, "a", "both\n", "src/b", "unrelated\n")
			testbed.Call(r.Bed, wire.AbortMerge, r.ref)
			r.lists(wire.ScopeUncommitted)
			testbed.Call(r.Bed, wire.UndoDiscard, wire.DiscardUndo{FolderRef: r.ref})
			r.mentions(r.git("diff"), "+both", "+unrelated")
		},
		"an ignored file is not overwritten": func(r *rig) {
			r.diverge("a", "local.toml")
			r.Write(r.source, ".git/info/exclude", "local.toml\n")
			r.Write(r.dir, "local.toml", "mine\n")
			for _, rebase := range []bool{false, true} {
				refused(r, wire.MergeBranch, wire.MergeOrder{FolderRef: r.ref, Direction: wire.MergeUpdate, Rebase: rebase}, "would overwrite local.toml")
			}
			r.must(os.Remove(r.path("local.toml")))
			r.merge(wire.MergeUpdate, false)
		},
		"a cherry-pick of a file that git does not merge": func(r *rig) {
			r.Commit(r.source, ".gitattributes", "a -merge\n")
			picked := r.diverge("a", "a")
			_, _ = r.RunGit(r.t.Context(), r.dir, "cherry-pick", picked)
			r.equal("the operation", r.next(wire.StepResolve).Operation, "cherry-pick")
			testbed.Call(r.Bed, wire.StageChanges, wire.Staging{FileChoice: r.files("a")})
			testbed.Call(r.Bed, wire.ContinueMerge, r.ref)
			r.next(wire.StepLand)
		},
		"an update fetches the base": func(r *rig) {
			bare, other := r.remote(), r.source+"2"
			r.start(wire.NewThread{Worktree: true})
			r.git("config", "merge.ff", "only")
			r.Commit(r.dir, "ours", "o\n")
			r.git("clone", "--quiet", bare, other)
			r.Commit(other, "theirs", "t\n")
			r.Git(other, "push", "--quiet")
			r.merge(wire.MergeUpdate, false)
			r.equal("their file", r.git("show", "HEAD:theirs"), "t")
			r.lists(wire.ScopeBranch, "added ours")
			r.equal("the commits behind", r.next(wire.StepPush).Behind, 0)
		},
	})
}
