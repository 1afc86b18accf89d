package github

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"osmia/core/wire"
)

// File reads a file of a repository at a commit, for a picture in a diff or for more context.
func (c *Client) File(ctx context.Context, repo wire.RepoName, commit, path string) (wire.FileSide, error) {
	if err := checkCommits(commit); err != nil {
		return wire.FileSide{}, err
	}
	return ask(ctx, c, repo.Host, fmt.Sprintf("%.300q", path), func(s *session) (wire.FileSide, error) {
		escaped := strings.Join(convert(strings.Split(path, "/"), url.PathEscape), "/")
		request, err := s.NewRequest(ctx, http.MethodGet, repoPath(repo, "contents/%s?ref=%s", escaped, commit), nil)
		if err != nil {
			return wire.FileSide{}, wire.Errorf(wire.Invalid, "%.300q is not a path in the repository", path)
		}
		request.Header.Set("Accept", "application/vnd.github.raw+json")
		var content bytes.Buffer
		_, err = s.Do(request, &content)
		side := wire.FileSide{Size: int64(content.Len()), Type: http.DetectContentType(content.Bytes())}
		if side.Size <= wire.MaxPatchBytes {
			side.Data = content.Bytes()
		}
		return side, err
	})
}

// MergeBase is the commit that the old side of a pull request's diff is at.
func (c *Client) MergeBase(ctx context.Context, pull wire.Pull) (string, error) {
	return ask(ctx, c, pull.ID.Repo.Host, pull.ID, func(s *session) (string, error) {
		base, err := s.mergeBase(ctx, pull)
		if base == "" && err == nil {
			err = wire.Errorf(wire.Unreachable, "%s cannot compare the branches of %s; open it there", s.host, pull.ID)
		}
		return base, err
	})
}
