package snapshot

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Entry is a file in a tree. The zero value is no file.
type Entry struct{ Mode, Blob string }

// Change is a file that differs between two trees.
type Change struct {
	Path     string
	From, To Entry
}

// Compare lists what differs between two trees of a folder.
func (s *Snapshots) Compare(ctx context.Context, dir, from, to string) (changes []Change, err error) {
	if from == to {
		return nil, nil
	}
	err = s.in(ctx, dir, func(f *folder) (err error) {
		changes, err = f.compare(ctx, from, to)
		return err
	})
	return changes, err
}

func (f *folder) compare(ctx context.Context, from, to string) (changes []Change, err error) {
	records, err := f.ours.List(ctx, "diff-tree", "-r", "-z", "--no-renames", from, to)
	// Each change is ":MODE MODE BLOB BLOB STATUS", then its path.
	for ; len(records) >= 2; records = records[2:] {
		fields := strings.Fields(records[0][1:])
		changes = append(changes, Change{Path: records[1], From: entry(fields[0], fields[2]), To: entry(fields[1], fields[3])})
	}
	return changes, err
}

func entry(mode, blob string) Entry {
	if mode == "000000" {
		return Entry{}
	}
	return Entry{mode, blob}
}

// IgnoredIn picks out the paths that a tree's own .gitignore files ignore, or the repository's rules do.
// Those may lie outside the folder, and a file that was added by force shows up in spite of them.
func (s *Snapshots) IgnoredIn(ctx context.Context, dir, tree string, candidates []string) (ignored []string, err error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	err = s.in(ctx, dir, func(f *folder) error {
		scratch := filepath.Join(f.gitDir, "rules")
		defer func() { _ = os.RemoveAll(scratch) }()
		if err := f.copyRules(ctx, tree, scratch); err != nil {
			return err
		}
		ignored, err = f.ours.In(scratch).With("GIT_WORK_TREE="+scratch).Ignored(ctx, candidates)
		if err != nil || !f.inRepository(ctx) {
			return err
		}
		forced, err := f.theirs.Ignored(ctx, candidates)
		ignored = append(ignored, forced...)
		return err
	})
	return ignored, err
}

// copyRules makes a folder that holds nothing but a tree's .gitignore files.
func (f *folder) copyRules(ctx context.Context, tree, scratch string) error {
	records, err := f.ours.List(ctx, "ls-tree", "-r", "-z", tree)
	if err != nil {
		return err
	}
	var rules []Change
	for _, record := range records {
		if about, path, _ := strings.Cut(record, "\t"); filepath.Base(path) == ".gitignore" {
			fields := strings.Fields(about)
			rules = append(rules, Change{Path: path, To: Entry{fields[0], fields[2]}})
		}
	}
	if err := os.RemoveAll(scratch); err != nil {
		return err
	}
	if err := os.Mkdir(scratch, 0o700); err != nil {
		return err
	}
	return f.write(ctx, scratch, rules)
}

// CommitsSince counts the commits that the folder's repository has gained since head, which is empty if it had none.
func (s *Snapshots) CommitsSince(ctx context.Context, dir, head string, now Shot) int {
	repo, err := s.Git.At(ctx, dir)
	if err != nil || now.Head == "" || now.Head == head {
		return 0
	}
	span := now.Head
	if head != "" {
		span = head + ".." + span
	}
	// A commit that has been amended and collected leaves nothing to count from.
	counted, _ := repo.Run(ctx, "rev-list", "--count", span, "--")
	count, _ := strconv.Atoi(counted)
	return count
}
