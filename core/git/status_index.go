package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// The modes that git records.
const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

// pathsAtOnce keeps a command line short, and git's matching of paths, which is quadratic, quick.
const pathsAtOnce = 500

// Entry is a file in a tree or the index. The zero value is no file.
type Entry struct {
	Mode string `json:"mode,omitempty"`
	// ID is empty for content that is only on disk.
	ID string `json:"id,omitempty"`
	// Stage is "1", "2" or "3" for a side of a conflict.
	Stage string `json:"stage,omitempty"`
}

func newEntry(mode, id string) Entry {
	if strings.Trim(mode, "0") == "" {
		return Entry{}
	}
	if strings.Trim(id, "0") == "" {
		id = ""
	}
	return Entry{Mode: mode, ID: id}
}

func (e Entry) regular() bool { return e.Mode == modeFile || e.Mode == modeExecutable }

// Exists reports whether there is a file.
func (e Entry) Exists() bool { return e.Mode != "" }

// IsSubmodule reports whether it is a repository of its own.
func (e Entry) IsSubmodule() bool { return e.Mode == modeSubmodule }

// Entries holds files by path. Only a conflicted file has more than one entry.
type Entries map[string][]Entry

// Of is a path's first entry, or no file.
func (e Entries) Of(path string) Entry {
	if len(e[path]) == 0 {
		return Entry{}
	}
	return e[path][0]
}

// Entries looks up files in a tree, or in Index. An empty name is a tree with no files.
func (r Repo) Entries(ctx context.Context, tree string, paths []string) (Entries, error) {
	found, args := Entries{}, []string{"--literal-pathspecs", "ls-tree", "-r", "-z", tree, "--"}
	switch tree {
	case "":
		return found, nil
	case Index:
		args = []string{"--literal-pathspecs", "ls-files", "--stage", "-z", "--"}
	}
	for batch := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(paths))), pathsAtOnce) {
		output, err := r.Run(ctx, slices.Concat(args, batch)...)
		if err != nil {
			return nil, err
		}
		// A record is "MODE TYPE ID" in a tree and "MODE ID STAGE" in the index, then a tab and the path.
		for record := range strings.SplitSeq(output, "\x00") {
			about, path, _ := strings.Cut(record, "\t")
			_, asked := slices.BinarySearch(batch, path)
			if fields := strings.Fields(about); asked && len(fields) == 3 {
				entry := Entry{Mode: fields[0], ID: fields[2]}
				if tree == Index {
					entry.ID, entry.Stage = fields[1], strings.TrimPrefix(fields[2], "0")
				}
				found[path] = append(found[path], entry)
			}
		}
	}
	return found, nil
}

// SetIndex gives each path its entries, or takes it out of the index if it has none. The disk is left alone.
func (r Repo) SetIndex(ctx context.Context, paths []string, entries Entries) error {
	if len(paths) == 0 {
		return nil
	}
	// Mode 0 removes a path. It needs an id too, as long as the repository's are.
	id, err := r.emptyTree(ctx)
	if err != nil {
		return err
	}
	var orders strings.Builder
	for _, path := range paths {
		fmt.Fprintf(&orders, "0 %s\t%s\x00", id, path)
	}
	for _, path := range paths {
		for _, entry := range entries[path] {
			orders.WriteString(entry.order(path))
		}
	}
	_, err = r.Feed(ctx, strings.NewReader(orders.String()), "update-index", "-z", "--index-info")
	return err
}

// order is the line of `update-index --index-info` that adds the entry.
func (e Entry) order(path string) string {
	return strings.TrimSpace(e.Mode+" "+e.ID+" "+e.Stage) + "\t" + path + "\x00"
}

// Unstage gives paths the entries that they have in the head commit.
func (r Repo) Unstage(ctx context.Context, head string, paths []string) error {
	committed, err := r.Entries(ctx, head, paths)
	if err != nil {
		return err
	}
	return r.SetIndex(ctx, paths, committed)
}

func (r Repo) emptyTree(ctx context.Context) (string, error) {
	return r.Run(ctx, "hash-object", "-t", "tree", "--stdin")
}
