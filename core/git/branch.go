package git

import (
	"context"
	"slices"
	"strings"
)

// Ref is a local or remote-tracking branch.
type Ref struct {
	// Name is as people write it: main, or origin/main.
	Name, Commit string
	Remote       bool
	// Current means that the folder has it checked out, and Default that its remote's HEAD points to it.
	Current, Default bool
}

// Refs is a repository's branches: the local ones and then the remote ones, each with the latest commit first.
type Refs []Ref

// Refs lists the branches. It fails outside a repository.
func (r Repo) Refs(ctx context.Context) (Refs, error) {
	listed, err := r.Run(ctx, "for-each-ref", "--sort=-committerdate", "--format=%(HEAD)%(objectname) %(refname) %(symref)", "refs/heads", "refs/remotes")
	var local, remote Refs
	var heads []string
	for line := range strings.Lines(listed) {
		fields := strings.SplitN(strings.TrimSuffix(line[1:], "\n"), " ", 3)
		if name, ok := strings.CutPrefix(fields[1], "refs/heads/"); ok {
			local = append(local, Ref{Name: name, Commit: fields[0], Current: line[0] == '*'})
		} else if fields[2] != "" {
			heads = append(heads, fields[2])
		} else {
			remote = append(remote, Ref{Name: strings.TrimPrefix(fields[1], "refs/remotes/"), Commit: fields[0], Remote: true})
		}
	}
	for i, ref := range remote {
		remote[i].Default = slices.Contains(heads, "refs/remotes/"+ref.Name)
	}
	return append(local, remote...), err
}

func (refs Refs) first(tests ...func(Ref) bool) (Ref, bool) {
	for _, test := range tests {
		if at := slices.IndexFunc(refs, test); at >= 0 {
			return refs[at], true
		}
	}
	return Ref{}, false
}

func (ref Ref) withoutRemote() string {
	if _, name, _ := strings.Cut(ref.Name, "/"); ref.Remote {
		return name
	}
	return ref.Name
}

// Find returns the branch of that name, or else a remote's branch of that name.
func (refs Refs) Find(name string) (Ref, bool) {
	return refs.first(
		func(ref Ref) bool { return ref.Name == name },
		func(ref Ref) bool { return ref.Remote && ref.Name == "origin/"+name },
		func(ref Ref) bool { return ref.withoutRemote() == name })
}

// Current is the name of the branch that is checked out, if it has a commit.
func (refs Refs) Current() string {
	ref, _ := refs.first(func(ref Ref) bool { return ref.Current })
	return ref.Name
}

// DefaultBranch names the branch that work lands on: a local one, or such as origin/main
// where only a remote has it. It is empty if there is no branch. It uses no network.
func (r Repo) DefaultBranch(ctx context.Context) (string, error) {
	refs, err := r.Refs(ctx)
	return r.DefaultAmong(ctx, refs).Name, err
}

// DefaultAmong is DefaultBranch for a caller that has listed the branches.
func (r Repo) DefaultAmong(ctx context.Context, refs Refs) Ref {
	names := []string{"main", "master", "trunk", "develop"}
	if head, ok := refs.first(
		func(ref Ref) bool { return ref.Default && strings.HasPrefix(ref.Name, "origin/") },
		func(ref Ref) bool { return ref.Default },
	); ok {
		names = []string{head.withoutRemote()}
	}
	for _, name := range names {
		if ref, ok := refs.Find(name); ok {
			return ref
		}
	}
	// With no convention to go by, it is the branch that the repository began on.
	began, _ := r.Run(ctx, "log", "--walk-reflogs", "--branches", "--max-count=1", "--no-show-signature", "--basic-regexp",
		"--grep-reflog=^commit (initial)", "--grep-reflog=^clone:", "--format=%gD")
	began, _, _ = strings.Cut(strings.TrimPrefix(began, "refs/heads/"), "@{")
	ref, _ := refs.first(func(ref Ref) bool { return ref.Name == began }, func(ref Ref) bool { return ref.Current }, func(Ref) bool { return true })
	return ref
}
