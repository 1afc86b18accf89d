package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"osmia/core/wire"
)

// Status is what is uncommitted in a checkout.
type Status struct {
	// Head is empty before the first commit, and Branch on a detached head.
	Head, Branch string
	// Changes go from the last commit to the disk, in the order of their paths.
	Changes []Change
}

// Status looks at the checkout whose root is r.Dir. It takes no lock.
func (r Repo) Status(ctx context.Context) (Status, error) {
	output, err := r.Feed(ctx, nil, "-c", "status.renames=true", "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--untracked-files=all")
	if err != nil {
		return Status{}, err
	}
	return parseStatus(string(output))
}

var errUnreadable = errors.New("git's answer is not in the form that Osmia knows")

// statusFields is how many fields each kind of record has, its path included.
var statusFields = map[byte]int{'#': 3, '?': 2, '1': 9, '2': 10, 'u': 11}

func parseStatus(output string) (status Status, err error) {
	for output != "" {
		var record, from string
		record, output, _ = strings.Cut(output, "\x00")
		if record == "" || statusFields[record[0]] == 0 {
			continue
		}
		if record[0] == '2' {
			from, output, _ = strings.Cut(output, "\x00")
		}
		fields := strings.SplitN(record, " ", statusFields[record[0]])
		switch {
		case len(fields) < statusFields[record[0]] || len(fields) > 3 && (len(fields[1]) != 2 || len(fields[2]) != 4):
			return status, fmt.Errorf("%w: %.100q", errUnreadable, record)
		case record[0] == '?':
			status.Changes = append(status.Changes, untracked(fields[1]))
		case record[0] == 'u':
			status.Changes = append(status.Changes, unmerged(fields))
		case record[0] != '#':
			status.Changes = append(status.Changes, tracked(fields, from))
		case fields[1] == "branch.oid" && fields[2] != "(initial)":
			status.Head = fields[2]
		case fields[1] == "branch.head" && fields[2] != "(detached)":
			status.Branch = fields[2]
		}
	}
	status.Changes = joinTwins(sorted(status.Changes))
	return status, nil
}

func untracked(path string) Change {
	c := Change{Status: wire.FileAdded, Untracked: true, New: Entry{Mode: modeFile}}
	if c.Path, c.Inert = strings.CutSuffix(path, "/"); c.Inert {
		c.New.Mode = modeSubmodule
	}
	return c
}

// tracked reads "1 XY SUB MODE MODE MODE ID ID PATH", where a rename has a score before its path.
func tracked(fields []string, from string) Change {
	inIndex, onDisk, submodule := fields[1][0] != '.', fields[1][1] != '.', fields[2]
	c := Change{Path: fields[len(fields)-1], From: from, Old: newEntry(fields[3], fields[6]), New: newEntry(fields[5], fields[7])}
	if onDisk {
		c.New.ID = ""
	}
	c.Inert = !inIndex && fields[1][1] == 'M' && strings.HasPrefix(submodule, "S.")
	switch {
	case inIndex && onDisk:
		c.Staged = wire.StagedPart
	case inIndex:
		c.Staged = wire.StagedAll
	}
	return c.classified()
}

// unmerged reads "u XY SUB MODE MODE MODE MODE ID ID ID PATH": the ancestor, ours, theirs and the disk.
func unmerged(fields []string) Change {
	return Change{
		Path: fields[10], Status: wire.FileConflicted, Old: newEntry(fields[4], fields[8]), New: newEntry(fields[6], ""),
		Marked: newEntry(fields[4], "").regular() && newEntry(fields[5], "").regular(),
	}
}

// joinTwins makes one change of a file that has left the index but not the disk, which git lists twice.
func joinTwins(changes []Change) []Change {
	joined := changes[:0]
	for _, c := range changes {
		if last := len(joined) - 1; last >= 0 && joined[last].Path == c.Path {
			c.Old, c.Staged, c.Inert = joined[last].Old, wire.StagedPart, false
			joined[last] = c.classified()
		} else {
			joined = append(joined, c)
		}
	}
	return joined
}

func sorted(changes []Change) []Change {
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes
}
