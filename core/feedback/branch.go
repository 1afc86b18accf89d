package feedback

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"osmia/core/github"
	"osmia/core/wire"
	"osmia/core/worktree"
)

// clone is a folder of the owner's that has a pull request's repository, or its fork, as a remote.
type clone struct {
	project wire.Project
	dir     string
	remote  github.Remote
}

// foreign reports whether a branch is someone else's. Anyone can open a pull request from another's fork.
func foreign(p wire.Pull) bool {
	return !p.Mine || p.Fork && (p.Head.Repo == nil || !strings.EqualFold(p.Head.Repo.Owner, p.Author.Login))
}

// findClone looks in the project that is named or else in all, first where the request came from.
func (f *Feedback) findClone(ctx context.Context, ref wire.PullRef, p wire.Pull) (clone, error) {
	candidates, err := f.candidates(ctx, ref)
	if err != nil {
		return clone{}, err
	}
	for _, c := range candidates {
		// A folder that has gone, or is no repository, has no remotes.
		remotes, _ := f.GitHub.Remotes(ctx, c.dir)
		for _, repo := range []wire.RepoName{*p.Head.Repo, p.ID.Repo} {
			if at := slices.IndexFunc(remotes, func(r github.Remote) bool { return strings.EqualFold(r.Repo.URL(), repo.URL()) }); at >= 0 {
				c.remote = remotes[at]
				return c, nil
			}
		}
	}
	if ref.Project != "" {
		return clone{}, wire.Errorf(wire.NotFound, "that project has no clone of %s; choose another", p.ID.Repo)
	}
	return clone{}, wire.Errorf(wire.NotFound, "no project has a clone of %s to work in; add yours, or run `osmia project clone %s`", p.ID.Repo, p.ID.Repo.URL())
}

func (f *Feedback) candidates(ctx context.Context, ref wire.PullRef) (all []clone, err error) {
	var projects []wire.Project
	if ref.Project == "" {
		projects, err = f.Engine.Workspaces.Projects(ctx)
	} else {
		projects = make([]wire.Project, 1)
		projects[0], err = f.Engine.Workspaces.Project(ctx, ref.Project)
	}
	var from wire.Thread
	if err == nil && ref.Thread != "" {
		from, err = f.Engine.FindThread(ctx, wire.ThreadRef{Thread: ref.Thread})
	}
	for _, project := range projects {
		for _, dir := range project.Folders {
			at := len(all)
			if project.ID == from.Project && dir == project.Folders[0] || strings.HasPrefix(ref.Dir+"/", dir+"/") {
				at = 0
			}
			all = slices.Insert(all, at, clone{project: project, dir: dir})
		}
	}
	return all, err
}

// makeThread fetches the head from the pull request itself, so a fork needs no remote.
func (f *Feedback) makeThread(ctx context.Context, e errand) (none wire.Thread, err error) {
	repo, err := f.Engine.Workspaces.Git.At(ctx, e.clone.dir)
	if err != nil {
		return none, err
	}
	ref := fmt.Sprintf("refs/osmia/pull/%d", e.pull.ID.Number)
	if err := f.GitHub.FetchHead(ctx, e.pull.ID, repo, ref); err != nil {
		return none, err
	}
	defer func() { _, _ = repo.Run(context.WithoutCancel(ctx), "update-ref", "-d", ref) }()
	address, _ := repo.Run(ctx, "config", "remote."+e.clone.remote.Name+".url")
	request := wire.NewThread{
		Project: e.clone.project.ID, Base: e.pull.Base.Branch, Commit: ref, Title: fmt.Sprintf("Feedback on #%d: %s", e.pull.ID.Number, e.pull.Title),
		Key: e.Key, Harness: e.Agent.Harness, Model: e.Agent.Model, Effort: e.Agent.Effort, Plan: e.Agent.Plan, Permissions: e.Agent.Permissions,
	}
	if e.clone.dir != e.clone.project.Folders[0] {
		request.Project, request.Dir = "", e.clone.dir
	}
	return f.Engine.CreatePullThread(ctx, request, worktree.Pull{
		Address: e.pull.URL, URL: pushAddress(address, e.clone.remote.Repo, *e.pull.Head.Repo), Branch: e.pull.Head.Branch,
		Untrusted: foreign(e.pull) && !e.TrustBranch,
	})
}

// pushAddress reaches one repository in the way that a remote reaches another, so that the owner's SSH key or credentials apply.
func pushAddress(remote string, from, to wire.RepoName) string {
	path := strings.TrimSuffix(strings.TrimSuffix(remote, "/"), ".git")
	var same string
	if cut := len(path) - len(from.String()); cut > 0 && strings.EqualFold(path[cut:], from.String()) {
		same = path[:cut] + to.String()
	}
	return cmp.Or(same, to.URL()) + ".git"
}
