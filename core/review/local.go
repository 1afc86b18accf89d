package review

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"osmia/core/changes"
	"osmia/core/git"
	"osmia/core/harness"
	"osmia/core/wire"
	"osmia/core/workspace"
)

// local is a diff in one of the owner's repositories, as git.Diff names it.
type local struct{ Root, From, To string }

func (s *Reviews) chooseChanges(ctx context.Context, r *run, thread wire.Thread) error {
	diff, err := (&changes.Changes{Engine: s.Engine}).Whole(ctx, wire.FolderRef{ThreadRef: wire.ThreadRef{Thread: thread.ID}})
	r.Local, r.Subject = &local{diff.Repo.Dir, diff.From, diff.To}, "thread "+thread.ID
	r.Title = harness.Headline("Changes in "+thread.Title, titleLength)
	return err
}

func (s *Reviews) chooseBranch(ctx context.Context, r *run, dir string, in wire.NewReview) error {
	if dir == "" {
		return wire.Errorf(wire.Invalid, "a branch needs its repository; give a thread, a project or a folder")
	}
	repo, err := s.Engine.Workspaces.Git.At(ctx, dir)
	if err := cmp.Or(workspace.CheckFolder(dir), err); err != nil {
		return err
	}
	if repo.Dir, err = repo.Run(ctx, "rev-parse", "--show-toplevel"); err != nil {
		return wire.Errorf(wire.Invalid, "%s is not in a git repository; name a folder that is", dir)
	}
	refs, err := repo.Refs(ctx)
	if err != nil {
		return err
	}
	var ends []git.Ref
	for _, name := range []string{in.Branch, cmp.Or(in.Base, repo.DefaultAmong(ctx, refs).Name)} {
		ref, found := refs.Find(name)
		if ends = append(ends, ref); !found {
			return wire.Errorf(wire.NotFound, "%s has no branch %.100q; see `git branch --all`", repo.Dir, name)
		}
	}
	head, base := ends[0], ends[1]
	fork, err := repo.Run(ctx, "merge-base", head.Commit, base.Commit)
	if git.Exited(err, 1) {
		return wire.Errorf(wire.Conflict, "%s shares no commit with %s; name another base, or run `git fetch --unshallow`", head.Name, base.Name)
	}
	r.Local, r.Subject = &local{repo.Dir, fork, head.Commit}, "branch "+head.Name+" "+repo.Dir
	r.Title = harness.Headline(head.Name+" against "+base.Name, titleLength)
	return err
}

// borrow makes dir a bare repository that reads the owner's objects, and returns the diff there.
// Uncommitted work becomes a tree in dir, so nothing is added to the owner's repository.
func (s *Reviews) borrow(ctx context.Context, l local, dir string) (diff git.Diff, err error) {
	own, err := s.Engine.Workspaces.Git.At(ctx, l.Root)
	if err != nil {
		return diff, err
	}
	objects, failure := own.Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects")
	format, err := own.Run(ctx, "rev-parse", "--show-object-format")
	if err := cmp.Or(failure, err); err != nil {
		return diff, err
	}
	if _, err := own.Run(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+format, dir); err != nil {
		return diff, err
	}
	diff = git.Diff{Repo: own.In(dir).With("GIT_DIR=" + dir), From: l.From, To: l.To}
	if err := os.WriteFile(filepath.Join(dir, "objects", "info", "alternates"), []byte(objects+"\n"), 0o600); err != nil || l.To != git.Disk {
		return diff, err
	}
	scratch := own.With("GIT_INDEX_FILE="+filepath.Join(dir, "capture"), "GIT_OBJECT_DIRECTORY="+filepath.Join(dir, "objects")).
		Configured("core.splitIndex", "false", "core.sparseCheckout", "false", "core.hooksPath", os.DevNull)
	head, uncommitted, err := capture(ctx, own, scratch)
	if diff.To = uncommitted; diff.From == git.Head {
		diff.From = head
	}
	return diff, err
}

// capture returns the trees of the last commit and of the files on disk. Ignored files stay out.
func capture(ctx context.Context, own, scratch git.Repo) (head, disk string, err error) {
	status, err := own.Status(ctx)
	if err != nil {
		return "", "", err
	}
	if _, err := scratch.Run(ctx, "read-tree", cmp.Or(status.Head, "--empty")); err != nil {
		return "", "", err
	}
	head, failure := scratch.Run(ctx, "write-tree")
	touched := slices.DeleteFunc(status.Changes, func(c git.Change) bool { return c.Inert })
	if _, err := scratch.OnPaths(ctx, git.Paths(touched...), "update-index", "--add", "--remove", "--replace"); err != nil {
		return "", "", err
	}
	disk, err = scratch.Run(ctx, "write-tree")
	return head, disk, errors.Join(failure, err)
}
