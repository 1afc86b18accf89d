package github

import (
	"context"
	"net/http"
	"os"
	"slices"

	rest "github.com/google/go-github/v93/github"

	"osmia/core/git"
	"osmia/core/wire"
)

const (
	// GitHub refuses a diff past either of these.
	servedFiles = 300
	servedLines = 20_000
)

// Diff is the whole of a pull request's change at one head commit. It is shared, so it must not be changed.
type Diff struct {
	Files []wire.ChangedFile
	// Patches has each file's at the same index. Only one over wire.MaxPatchBytes is Big, and has no text.
	Patches []wire.Patch

	key string
}

// Diff reads the change from where a pull request left its base to the head that it has in pull, even
// if it has moved since. What GitHub refuses to serve comes through a temporary bare repository.
// Asking again for the same commits takes no request.
func (c *Client) Diff(ctx context.Context, pull wire.Pull) (*Diff, error) {
	return c.diff(ctx, pull.ID, pull.Base.Commit+"..."+pull.Head.Commit, func(s *session) ([]byte, error) {
		if pull.Files <= servedFiles && pull.Added+pull.Removed <= servedLines {
			if text, served, err := s.servedDiff(ctx, pull); served || err != nil {
				return text, err
			}
		}
		return c.fetchedDiff(ctx, pull)
	})
}

// CommitDiff reads the change of one of a pull request's commits.
func (c *Client) CommitDiff(ctx context.Context, id wire.PullID, commit string) (*Diff, error) {
	if err := checkCommits(commit); err != nil {
		return nil, err
	}
	return c.diff(ctx, id, commit, func(s *session) ([]byte, error) {
		text, _, err := s.Repositories.GetCommitRaw(ctx, id.Repo.Owner, id.Repo.Name, commit, rest.RawOptions{Type: rest.Diff})
		if tooBig(err) {
			err = wire.Errorf(wire.TooLarge, "%s will not show a commit this large; look at the whole pull request", s.host)
		}
		return []byte(text), err
	})
}

func (c *Client) diff(ctx context.Context, id wire.PullID, commits string, read func(*session) ([]byte, error)) (*Diff, error) {
	return ask(ctx, c, id.Repo.Host, id, func(s *session) (*Diff, error) {
		key := s.key("diff", id.URL(), commits)
		if d := c.recall(key); d != nil {
			return d, nil
		}
		if known, ok := s.cache.get(key); ok {
			return c.remember(key, known.Body), nil
		}
		if freshnessOf(ctx) == cachedOnly {
			return nil, ErrNotCached
		}
		return shared(ctx, c, key, func() (*Diff, error) {
			text, err := read(s)
			if err != nil {
				return nil, err
			}
			s.cache.put(key, entry{Body: text})
			return c.remember(key, text), nil
		})
	})
}

func (c *Client) recall(key string) *Diff {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := slices.IndexFunc(c.recent, func(d *Diff) bool { return d.key == key }); at >= 0 {
		return c.recent[at]
	}
	return nil
}

// remember keeps a few diffs in memory, so that reading one in pages splits it once.
func (c *Client) remember(key string, text []byte) *Diff {
	d := &Diff{key: key}
	d.Files, d.Patches = git.SplitDiff(text)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent = append([]*Diff{d}, c.recent[:min(len(c.recent), 2)]...)
	return d
}

// tooBig covers the 422 and the 5xx that GitHub gives when a diff takes it too long.
func tooBig(err error) bool {
	code := status(err)
	return code == http.StatusNotAcceptable || code == http.StatusUnprocessableEntity || code >= http.StatusInternalServerError
}

// servedDiff names the commits, because the pull request's own diff is of whatever its head is by now.
func (s *session) servedDiff(ctx context.Context, pull wire.Pull) (text []byte, served bool, err error) {
	repo := pull.ID.Repo
	raw, _, err := s.Repositories.CompareCommitsRaw(ctx, repo.Owner, repo.Name, pull.Base.Commit, pull.Head.Commit, rest.RawOptions{Type: rest.Diff})
	if tooBig(err) || status(err) == http.StatusNotFound {
		return nil, false, nil
	}
	return []byte(raw), err == nil, err
}

func (c *Client) fetchedDiff(ctx context.Context, pull wire.Pull) ([]byte, error) {
	if err := os.MkdirAll(c.scratch, 0o700); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(c.scratch, "diff")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	fetched, err := c.Fetch(ctx, pull, dir)
	if err != nil {
		return nil, err
	}
	return fetched.Text(ctx)
}
