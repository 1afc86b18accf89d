package git

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"osmia/core/wire"
)

// maxMovedBytes is the largest untracked file that is read to see whether it is a deleted one, moved.
const maxMovedBytes = 1 << 20

// toDisk lays what is uncommitted over what the commits since From have changed.
func (d Diff) toDisk(ctx context.Context) ([]Change, error) {
	status, err := d.Repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	uncommitted := d.Repo.PairMoves(ctx, status)
	if d.From == Head || d.From == status.Head || status.Head == "" {
		return uncommitted, nil
	}
	if d, err = d.pinned(ctx); err != nil {
		return nil, err
	}
	committed, err := Diff{d.Repo, d.From, status.Head}.Changes(ctx)
	if err != nil {
		return nil, err
	}
	early, earlyAlone := touching(committed, Paths(uncommitted...))
	late, changes := touching(uncommitted, Paths(committed...))
	// A file that changed twice may be back as it began, so git looks at those again.
	for batch := range slices.Chunk(Paths(append(early, late...)...), pathsAtOnce) {
		net, err := d.Repo.againstDisk(ctx, d.From, batch)
		if err != nil {
			return nil, err
		}
		for _, c := range net {
			if at, found := slices.BinarySearchFunc(late, c.Path, func(l Change, path string) int { return strings.Compare(l.Path, path) }); found {
				if c.Staged, c.Untracked = late[at].Staged, late[at].Untracked; late[at].Status == wire.FileConflicted {
					c.Status, c.Marked = wire.FileConflicted, late[at].Marked
				}
			}
			changes = append(changes, c)
		}
	}
	return sorted(append(changes, earlyAlone...)), nil
}

// touching parts the changes that touch one of some sorted paths from the others.
func touching(changes []Change, paths []string) (do, others []Change) {
	for _, c := range changes {
		_, now := slices.BinarySearch(paths, c.Path)
		if _, before := slices.BinarySearch(paths, c.From); now || before {
			do = append(do, c)
		} else {
			others = append(others, c)
		}
	}
	return do, others
}

// PairMoves returns a status's changes, with a rename for each file that was moved without telling git.
func (r Repo) PairMoves(ctx context.Context, status Status) []Change {
	gone, candidates := map[string]Change{}, []string{}
	for _, c := range status.Changes {
		if c.Status == wire.FileDeleted && c.From == "" && c.Old.regular() {
			gone[c.Path], candidates = c, append(candidates, c.Path)
		}
	}
	for _, c := range status.Changes {
		if len(gone) > 0 && c.Untracked && c.Status == wire.FileAdded && len(candidates) <= pathsAtOnce {
			if info := r.Stat(c.Path); info != nil && info.Mode().IsRegular() && info.Size() <= maxMovedBytes {
				candidates = append(candidates, c.Path)
			}
		}
	}
	if len(candidates) == len(gone) || len(candidates) > pathsAtOnce {
		return status.Changes
	}
	// If a file goes while git reads it, the list is still right without renames.
	found, _ := r.againstDisk(ctx, status.Head, candidates)
	moves := slices.DeleteFunc(found, func(c Change) bool { return c.From == "" })
	for i, move := range moves {
		if moves[i].Untracked = true; gone[move.From].Staged != "" {
			moves[i].Staged = wire.StagedPart
		}
	}
	_, rest := touching(status.Changes, Paths(moves...))
	return sorted(append(rest, moves...))
}

// againstDisk compares some paths of a commit with the disk.
func (r Repo) againstDisk(ctx context.Context, commit string, paths []string) (changes []Change, err error) {
	err = r.withScratchIndex(ctx, commit, paths, func(scratch Repo) error {
		// Unlike the plumbing, this leaves out a file whose content is the same.
		args := []string{"--literal-pathspecs", "-c", "diff.autoRefreshIndex=true", "diff", "--raw", "-z", "--no-abbrev", "-M", commit, "--"}
		output, err := scratch.Run(ctx, append(args, paths...)...)
		if err == nil {
			changes, err = parseRaw(output)
		}
		return err
	})
	asked := slices.Sorted(slices.Values(paths))
	changes, _ = touching(changes, asked)
	return changes, err
}

// withScratchIndex gives work a git whose index holds those of the paths that are on disk, all looking
// stale. It then reads tracked, untracked and conflicted files alike, through the owner's filters.
func (r Repo) withScratchIndex(ctx context.Context, tree string, paths []string, work func(Repo) error) error {
	// Git converts line ends by what the index has, so a file keeps its old id.
	old, err := r.Entries(ctx, tree, paths)
	if err != nil {
		return err
	}
	var orders strings.Builder
	for _, path := range paths {
		entry, was := Entry{Mode: r.modeOnDisk(path), ID: tree}, old.Of(path)
		if entry.Mode == was.Mode || entry.regular() && was.regular() {
			entry = was
		}
		if entry.Exists() {
			orders.WriteString(entry.order(path))
		}
	}
	dir, err := os.MkdirTemp("", "osmia-index")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	scratch := r.With("GIT_INDEX_FILE="+filepath.Join(dir, "index")).Configured(
		"core.splitIndex", "false", "core.ignoreStat", "false", "core.sparseCheckout", "false", "core.untrackedCache", "false", "core.hooksPath", os.DevNull)
	if _, err := scratch.Feed(ctx, strings.NewReader(orders.String()), "update-index", "-z", "--index-info"); err != nil {
		return err
	}
	return work(scratch)
}

// Configured overrides settings, given as a key and its value in turn, the way that -c does.
func (r Repo) Configured(pairs ...string) Repo {
	var list []string
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, "'"+strings.ReplaceAll(pair[0]+"="+pair[1], "'", `'\''`)+"'")
	}
	return r.With("GIT_CONFIG_PARAMETERS=" + strings.Join(list, " "))
}

// Stat describes what is at a path of the checkout. It is nil if nothing is: as for git, a link leads nowhere.
func (r Repo) Stat(path string) fs.FileInfo {
	if dir := filepath.Dir(path); dir != "." && dir != path {
		if parent := r.Stat(dir); parent == nil || !parent.IsDir() {
			return nil
		}
	}
	info, _ := os.Lstat(filepath.Join(r.Dir, path))
	return info
}

// Stamp changes whenever a file is written. It is empty if there is none.
func (r Repo) Stamp(path string) string {
	if info := r.Stat(path); info != nil && !info.IsDir() {
		return fmt.Sprint(info.Mode(), info.Size(), info.ModTime().UnixNano())
	}
	return ""
}

// modeOnDisk is empty if git would record nothing at that path.
func (r Repo) modeOnDisk(path string) string {
	switch info := r.Stat(path); {
	case info == nil:
		return ""
	case info.Mode()&fs.ModeSymlink != 0:
		return modeLink
	case info.IsDir() && r.Stat(filepath.Join(path, ".git")) != nil:
		return modeSubmodule
	case !info.Mode().IsRegular():
		return ""
	case info.Mode()&0o100 != 0:
		return modeExecutable
	default:
		return modeFile
	}
}

// glance stands in for the entry of a file that git has not read: its ID only changes when the file does.
func (r Repo) glance(ctx context.Context, c Change) Entry {
	entry := c.New
	if c.Untracked {
		entry.Mode = r.modeOnDisk(c.Path)
	}
	if entry.ID = r.Stamp(c.Path); entry.IsSubmodule() {
		entry.ID, _ = r.In(filepath.Join(r.Dir, c.Path)).Run(ctx, "rev-parse", Head)
	}
	return entry
}
