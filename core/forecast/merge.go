package forecast

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"osmia/core/git"
)

// fields splits git's -z output.
func fields(listing string) []string {
	return strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
}

// side is a checkout as one forecast sees it.
type side struct {
	*checkout
	base
	head, work string
}

// between lists the files in which two sides conflict. It leaves out those that one side has only inherited,
// or a thread that has fallen behind its base would also be said to conflict with every newer thread.
func between(ctx context.Context, ours, theirs side) ([]string, error) {
	files, err := ours.conflicts(ctx, ours.work, theirs.work)
	if errors.Is(err, errUnrelated) {
		return nil, nil
	}
	for _, pair := range [][2]side{{ours, theirs}, {theirs, ours}} {
		if err == nil && len(files) > 0 {
			files, err = pair[0].dropInherited(ctx, files, pair[1].work)
		}
	}
	return files, err
}

// dropInherited removes the files that this side has not touched, and that would conflict without its work too.
func (s side) dropInherited(ctx context.Context, files []string, other string) ([]string, error) {
	fork, err := s.head, error(nil)
	if s.tip != "" {
		if fork, err = s.ask(ctx, "merge-base", s.work, s.tip); git.Exited(err, 1) {
			return files, nil
		}
	}
	if err != nil {
		return nil, err
	}
	anyway, err := s.conflicts(ctx, fork, other)
	if err != nil || len(anyway) == 0 {
		return files, err
	}
	touched, err := s.ask(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", fork, s.work)
	inherited := map[string]bool{}
	for _, path := range anyway {
		inherited[path] = true
	}
	for _, path := range fields(touched) {
		delete(inherited, path)
	}
	return slices.DeleteFunc(files, func(path string) bool { return inherited[path] }), err
}

// ask runs a command whose answer depends only on the object ids that it is given.
func (c *checkout) ask(ctx context.Context, args ...string) (string, error) {
	return c.remember(ctx, strings.Join(args, " "), func(ctx context.Context) (string, error) { return c.repo.Run(ctx, args...) })
}

var errUnrelated = errors.New("it has no history in common with its base; if the clone is shallow, fetch more of it")

// conflicts merges two commits, and lists in order the files that git would stop on.
func (c *checkout) conflicts(ctx context.Context, a, b string) ([]string, error) {
	if a == b {
		return nil, nil
	}
	// Threads change places as they become active, which must not cost a merge.
	a, b = min(a, b), max(a, b)
	listing, err := c.remember(ctx, a+" "+b, func(ctx context.Context) (string, error) {
		args := append(c.tameDrivers(ctx), "merge-tree", "--write-tree", "--name-only", "-z", a, b)
		output, err := c.repo.Run(ctx, args...)
		// Some of git's failures have the status of a conflict, but none of them names a tree.
		if git.Exited(err, 1) && output != "" {
			return strings.Join(conflicted(output, a, b), "\x00"), nil
		}
		return "", err
	})
	if git.Exited(err, 128) && strings.Contains(err.Error(), "unrelated histories") {
		return nil, errUnrelated
	}
	if err != nil && ctx.Err() == nil {
		// The owner's gc may have taken an object that a scratch commit needs. The next forecast starts afresh.
		c.written.Store(maxScratch)
	}
	return fields(listing), err
}

// tameDrivers puts a plain text merge in place of the owner's merge drivers, which are programs that could
// write anywhere. The driver `true`, which keeps one side, stays.
func (c *checkout) tameDrivers(ctx context.Context) (args []string) {
	// Git fails when there are none.
	listing, _ := c.repo.Run(ctx, "config", "-z", "--get-regexp", `^merge\..*\.driver$`)
	for _, entry := range fields(listing) {
		if name, driver, _ := strings.Cut(entry, "\n"); driver != "true" {
			args = append(args, "-c", name+"=git merge-file --quiet %A %O %B")
		}
	}
	return args
}

// conflicted reads the output of `git merge-tree --name-only -z`: a tree, files, an empty field, and messages.
func conflicted(output, a, b string) []string {
	listed, messages, _ := strings.Cut(output, "\x00\x00")
	_, listed, _ = strings.Cut(listed, "\x00")
	files := fields(listed)
	// A folder renamed to several places is a conflict that only a message tells of.
	// Each message is a count, that many paths, a kind and a sentence.
	for rest := strings.Split(messages, "\x00"); listed == "" && len(rest) > 2; {
		n, err := strconv.Atoi(rest[0])
		if err != nil || n < 0 || n > len(rest)-3 {
			break
		}
		if strings.HasPrefix(rest[n+1], "CONFLICT") {
			files = append(files, rest[1:n+1]...)
		}
		rest = rest[n+3:]
	}
	for i, path := range files {
		// A file that is in a folder's way is moved aside, under its commit's name.
		files[i] = strings.TrimSuffix(strings.TrimSuffix(path, "~"+a), "~"+b)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
