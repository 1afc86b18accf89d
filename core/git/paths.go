package git

import (
	"bytes"
	"context"
	"fmt"
	"strings"
)

// JoinPaths ends each path with a NUL, for git or for a column. A path need not be UTF-8.
func JoinPaths(paths []string) (joined []byte) {
	for _, path := range paths {
		joined = fmt.Append(joined, path, "\x00")
	}
	return joined
}

// SplitPaths undoes JoinPaths.
func SplitPaths(joined []byte) []string {
	paths := strings.Split(string(joined), "\x00")
	return paths[:len(paths)-1]
}

// List runs a git that ends each record with a NUL.
func (r Repo) List(ctx context.Context, args ...string) ([]string, error) {
	listed, err := r.Feed(ctx, nil, args...)
	return SplitPaths(listed), err
}

// OnPaths runs a git that reads paths from its input, unless there are none.
func (r Repo) OnPaths(ctx context.Context, paths []string, args ...string) ([]byte, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	return r.Feed(ctx, bytes.NewReader(JoinPaths(paths)), append(args, "-z", "--stdin")...)
}

// Ignored picks out the paths that the rules ignore, whether or not they are tracked.
func (r Repo) Ignored(ctx context.Context, paths []string) ([]string, error) {
	// The leading dot keeps a name from being read as a pathspec's magic.
	var asked []string
	for _, path := range paths {
		asked = append(asked, "./"+path)
	}
	listed, err := r.OnPaths(ctx, asked, "check-ignore", "--no-index")
	if Exited(err, 1) {
		return nil, nil
	}
	ignored := SplitPaths(listed)
	for i, path := range ignored {
		ignored[i] = strings.TrimPrefix(path, "./")
	}
	return ignored, err
}
