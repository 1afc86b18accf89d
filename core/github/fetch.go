package github

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"

	rest "github.com/google/go-github/v93/github"

	"osmia/core/git"
	"osmia/core/platform"
	"osmia/core/wire"
)

// Fetch makes dir a bare repository with the files of a pull request, and returns its diff there, from the merge
// base to the head. It may hold no history. It needs no fork, runs nothing of the pull request's and keeps no token.
// Other commits, such as an earlier head, come along if GitHub still has them. The caller removes dir.
func (c *Client) Fetch(ctx context.Context, pull wire.Pull, dir string, others ...string) (git.Diff, error) {
	base, head := pull.Base.Commit, pull.Head.Commit
	if err := cmp.Or(checkCommits(base, head), checkCommits(others...), os.MkdirAll(dir, 0o700)); err != nil {
		return git.Diff{}, err
	}
	return ask(ctx, c, pull.ID.Repo.Host, pull.ID, func(s *session) (d git.Diff, err error) {
		d.To = head
		if d.From, err = s.mergeBase(ctx, pull); err != nil {
			return d, err
		}
		if d.Repo, err = c.git.At(ctx, dir); err != nil {
			return d, err
		}
		if _, err = d.Repo.Run(ctx, "init", "--quiet", "--bare", "--template=", "."); err != nil {
			return d, gitFailure(pull.ID, err)
		}
		// Named outright, since safe.bareRepository may keep git from finding it.
		d.Repo = d.Repo.With("GIT_DIR=" + dir)
		fetch := func(args ...string) error { return c.fetch(ctx, s, d.Repo, pull.ID.Repo, args...) }
		if d.From != "" {
			err = fetch("--depth=1", "+"+d.From+":refs/heads/base", "+"+head+":refs/heads/head")
		} else if err = fetch("+"+base+":refs/heads/base", "+"+head+":refs/heads/head"); err == nil {
			d.From, err = d.Repo.Run(ctx, "merge-base", base, head)
		}
		for _, other := range others {
			_ = fetch("--depth=1", other+":refs/earlier/"+other)
		}
		return d, gitFailure(pull.ID, err)
	})
}

// mergeBase spares the fetching of all history. It is empty if GitHub will not say.
func (s *session) mergeBase(ctx context.Context, pull wire.Pull) (string, error) {
	// Only the first page lists the files.
	repo, paging := pull.ID.Repo, &rest.ListOptions{Page: 2, PerPage: 1}
	compared, _, err := s.Repositories.CompareCommits(ctx, repo.Owner, repo.Name, pull.Base.Commit, pull.Head.Commit, paging)
	if tooBig(err) || status(err) == http.StatusNotFound {
		return "", nil
	}
	return commitPattern().FindString(compared.GetMergeBaseCommit().GetSHA()), err
}

// FetchHead brings a pull request's head, with its history, into a checkout of the owner's as that ref.
// It works without the fork, and moves no branch unless the ref is one.
func (c *Client) FetchHead(ctx context.Context, id wire.PullID, into git.Repo, ref string) error {
	return tell(ctx, c, id.Repo.Host, id, func(s *session) error {
		return gitFailure(id, c.fetch(ctx, s, into, id.Repo, fmt.Sprintf("+refs/pull/%d/head:%s", id.Number, ref)))
	})
}

// fetch hands git the token in its environment, for this host alone: arguments show in ps, and a URL is written to disk.
func (c *Client) fetch(ctx context.Context, s *session, into git.Repo, from wire.RepoName, args ...string) error {
	env, err := c.git.Environ(ctx)
	if err != nil {
		return err
	}
	header := "http.https://" + s.host + "/.extraHeader"
	settings := [][2]string{
		// An empty value drops the owner's own headers, which may hold another token.
		{header, ""}, {header, "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+s.token))},
		{"credential.helper", ""}, {"core.hooksPath", os.DevNull}, {"http.followRedirects", "false"},
		{"http.lowSpeedLimit", "1"}, {"http.lowSpeedTime", "300"},
	}
	count, _ := strconv.Atoi(platform.Getenv(env, "GIT_CONFIG_COUNT"))
	for _, setting := range settings {
		into = into.With(fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, setting[1]))
		count++
	}
	command := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--no-write-fetch-head", from.URL() + ".git"}
	_, err = into.With(fmt.Sprint("GIT_CONFIG_COUNT=", count)).Unattended().Run(ctx, slices.Concat(command, args)...)
	return err
}

func gitFailure(id wire.PullID, err error) error {
	if failed, ok := errors.AsType[*git.Error](err); ok {
		return wire.Errorf(wire.Unreachable, "git could not fetch %s: %.500s", id, cmp.Or(failed.Said, "its branches have no commit in common"))
	}
	return err
}
