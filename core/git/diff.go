package git

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"osmia/core/wire"
)

// What a Diff can end at, beside a commit or a tree.
const (
	// Disk is the files of the checkout, untracked ones included.
	Disk = ":disk"
	// Index is what is staged.
	Index = ":index"
	// Head, as a Diff's start, also stands for nothing before the first commit.
	Head = "HEAD"
)

// Diff compares two states of a repository. It writes nothing there, takes no lock, and
// comes out the same whatever the owner's settings say about the look of a diff.
type Diff struct {
	// Repo is at the root of its checkout.
	Repo Repo
	// From is the id of a commit or a tree, Head, or empty for nothing. To is such an id, Index or Disk.
	From, To string
}

// Change is one file of a Diff. Its paths are bytes, which need not be UTF-8.
type Change struct {
	Path, From string
	Status     wire.FileStatus
	Old, New   Entry
	Staged     wire.Staged
	Untracked  bool
	// Inert is work inside a submodule or a nested repository, which no commit here takes along.
	Inert bool
	// Marked is a conflict between two plain files, which git marks in the text if it can.
	Marked bool
}

func (c Change) classified() Change {
	switch {
	case !c.New.Exists():
		c.Status = wire.FileDeleted
	case c.From != "":
		c.Status = wire.FileRenamed
	case !c.Old.Exists():
		c.Status = wire.FileAdded
	default:
		c.Status = wire.FileModified
	}
	return c
}

// Paths lists the paths that changes touch, old ones included, in order.
func Paths(changes ...Change) (paths []string) {
	for _, c := range changes {
		if paths = append(paths, c.Path); c.From != "" {
			paths = append(paths, c.From)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Changes lists the files that differ, in the order of their paths.
func (d Diff) Changes(ctx context.Context) ([]Change, error) {
	if d.To == Disk {
		return d.toDisk(ctx)
	}
	d, err := d.pinned(ctx)
	if err != nil {
		return nil, err
	}
	output, err := d.Repo.Run(ctx, d.arguments("--raw", "-z", "-M")...)
	if err != nil {
		return nil, err
	}
	return parseRaw(output)
}

// pinned is the same diff with an id for its start.
func (d Diff) pinned(ctx context.Context) (_ Diff, err error) {
	if d.From == Head {
		if d.From, err = d.Repo.Run(ctx, "rev-parse", "--quiet", "--verify", Head); Exited(err, 1) {
			err = nil
		}
	}
	if d.From == "" && err == nil {
		d.From, err = d.Repo.emptyTree(ctx)
	}
	return d, err
}

// arguments are those of the plumbing that compares the two states. Paths may follow.
func (d Diff) arguments(options ...string) []string {
	// Past the threshold git calls a file binary, instead of loading it to compare lines.
	common := []string{"--literal-pathspecs", "-c", "core.quotePath=false", "-c", "diff.suppressBlankEmpty=false", "-c", "core.bigFileThreshold=64m"}
	switch d.To {
	case Disk:
		return slices.Concat(common, []string{"diff-index"}, options, []string{d.From, "--"})
	case Index:
		return slices.Concat(common, []string{"diff-index", "--cached", "--ita-invisible-in-index"}, options, []string{d.From, "--"})
	default:
		return slices.Concat(common, []string{"diff-tree", "-r"}, options, []string{d.From, d.To, "--"})
	}
}

// parseRaw reads records of ":MODE MODE ID ID STATUS", each followed by a path, or by two for a rename.
func parseRaw(output string) (changes []Change, err error) {
	for output != "" {
		var about string
		about, output, _ = strings.Cut(output, "\x00")
		fields := strings.Fields(strings.TrimPrefix(about, ":"))
		if len(fields) != 5 {
			return nil, fmt.Errorf("%w: %.100q", errUnreadable, about)
		}
		c := Change{Old: newEntry(fields[0], fields[2]), New: newEntry(fields[1], fields[3])}
		if fields[4][0] == 'R' {
			c.From, output, _ = strings.Cut(output, "\x00")
		}
		c.Path, output, _ = strings.Cut(output, "\x00")
		if c = c.classified(); fields[4] == "U" {
			c.Status = wire.FileConflicted
		}
		changes = append(changes, c)
	}
	return sorted(changes), nil
}

var modeNames = map[string]wire.FileMode{modeFile: wire.PlainFile, modeExecutable: wire.ExecutableFile, modeLink: wire.SymbolicLink, modeSubmodule: wire.Submodule}

// List is Changes for a client, cut to the limit.
func (d Diff) List(ctx context.Context) (wire.ChangeList, error) {
	changes, err := d.Changes(ctx)
	shown := changes[:min(len(changes), wire.MaxChangedFiles)]
	list := wire.ChangeList{Root: d.Repo.Dir, Files: make([]wire.ChangedFile, len(shown)), Omitted: len(changes) - len(shown)}
	unresolved := d.Repo.Unresolved(ctx, shown)
	for i, c := range shown {
		if _, found := slices.BinarySearch(unresolved, c.Path); c.Status == wire.FileConflicted && !found {
			c = c.classified()
		}
		if d.To == Disk && c.New.Exists() && c.New.ID == "" {
			c.New = d.Repo.glance(ctx, c)
		}
		version := fnv.New64a()
		_, _ = fmt.Fprint(version, c.From, c.Old, c.New)
		list.Files[i] = wire.ChangedFile{
			Path: Spell(c.Path), From: Spell(c.From), Status: c.Status, Untracked: c.Untracked, Staged: c.Staged,
			OldMode: modeNames[c.Old.Mode], Mode: modeNames[c.New.Mode], Version: strconv.FormatUint(version.Sum64(), 36),
		}
	}
	return list, err
}

// Spell writes a path so that it survives JSON: one that is not UTF-8 goes in quotes, with escapes.
func Spell(path string) string {
	if utf8.ValidString(path) {
		return path
	}
	return strconv.Quote(path)
}

// Unspell undoes Spell, and refuses a path that leads out of the checkout or into .git.
func Unspell(spelled string) (string, error) {
	path := spelled
	if raw, err := strconv.Unquote(spelled); err == nil && !utf8.ValidString(raw) {
		path = raw
	}
	if !filepath.IsLocal(path) || strings.Contains(path, "\x00") || slices.Contains(strings.Split(strings.ToLower(path), "/"), ".git") {
		return "", wire.Errorf(wire.Invalid, "%.300q is not a path in the checkout; give it as the list of changes does", spelled)
	}
	return filepath.Clean(path), nil
}

// named is the change that a client means.
func named(file wire.FileName) (c Change, err error) {
	if c.Path, err = Unspell(file.Path); err == nil && file.From != "" {
		c.From, err = Unspell(file.From)
	}
	return c, err
}

func (c Change) oldPath() string { return cmp.Or(c.From, c.Path) }
