package trigger

import (
	"context"
	"errors"
	"hash/fnv"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"osmia/core/platform"
	"osmia/core/store"
	"osmia/core/wire"
)

// On a Mac, watching a folder takes a descriptor for every entry in it, matching or not, and
// a process may have as few as 10,240. So the limits count entries, on every system.
const (
	maxEntries    = 5000
	maxAllEntries = 8000
	maxWatches    = 50
	// maxSummed is the size of the largest file that is compared by its content.
	maxSummed = 256 << 10
	sampled   = 5
)

// file is how a watched file stood. Times are Unix nanoseconds.
type file struct {
	Size     int64 `json:"s"`
	Modified int64 `json:"m"`
	// Touched is the inode's change time, which a copy or a move cannot set back.
	Touched int64  `json:"t"`
	Sum     uint64 `json:"h,omitempty"`
}

func (f file) differs(from file) bool {
	if f.Sum != 0 && from.Sum != 0 {
		return f.Sum != from.Sum
	}
	return f.Size != from.Size || f.Modified != from.Modified
}

type files map[string]file

// survey is one walk over a trigger's folder. Links within it are never followed.
type survey struct {
	selection
	root, private string
	room          int
	// known, if set, has the walk sum the files that were touched since. listen, if set, is called before a folder is read.
	known  files
	listen func(dir string) error

	files   files
	folders map[string]bool
	entries int
}

// share is how many entries the other file triggers leave to a schedule's.
func share(ctx context.Context, q *store.Queries, schedule string) (int, error) {
	rows, err := q.FileTriggers(ctx)
	rows = slices.DeleteFunc(rows, func(row store.FileTriggersRow) bool { return row.Schedule == schedule })
	if len(rows) >= maxWatches {
		return 0, wire.Errorf(wire.TooLarge, "%d other schedules watch files, which is the limit; pause or remove one", maxWatches)
	}
	room := maxAllEntries
	for _, row := range rows {
		room -= int(row.Entries)
	}
	return max(0, min(room, maxEntries)), err
}

// take walks a trigger's folder.
func (s *survey) take(home platform.Home, spec wire.Trigger) error {
	s.selection, s.root, s.private = selectionOf(spec.Globs), resolved(spec.Folder), resolved(home.State())
	s.files, s.folders = files{}, map[string]bool{}
	switch info, err := os.Stat(s.root); {
	case errors.Is(err, fs.ErrNotExist):
		return wire.Errorf(wire.Invalid, "the folder %s cannot be found; create it, or watch another", spec.Folder)
	case err == nil && !info.IsDir():
		return wire.Errorf(wire.Invalid, "%s is a file; watch its folder, with its name as the pattern", spec.Folder)
	case within(s.root, s.private):
		return wire.Errorf(wire.Invalid, "%s is Osmia's own state, which every run changes; watch another folder", spec.Folder)
	}
	return s.walk(s.root, ".")
}

// Preview says what a trigger would watch, if it were the only one.
func (t *Triggers) Preview(_ context.Context, in wire.WatchQuery) (wire.WatchPreview, error) {
	s := survey{room: maxEntries}
	spec, err := normalWatch(wire.Trigger{Folder: in.Folder, Globs: in.Globs})
	if err == nil {
		err = s.take(t.engine.Home, spec)
	}
	names := slices.Sorted(maps.Keys(s.files))
	return wire.WatchPreview{Files: len(names), Sample: append([]string{}, names[:min(len(names), sampled)]...)}, err
}

func (s *survey) walk(dir, folder string) error {
	names, err := s.list(dir)
	if err == nil && s.listen != nil {
		// The first listing kept a huge folder from being opened. This one has what came before the watch began.
		if err = s.listen(dir); err == nil {
			names, err = s.list(dir)
		}
	}
	if folder != "." && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR)) {
		return nil
	} else if err != nil {
		return unwatchable(dir, err)
	}
	s.folders[folder], s.entries = true, s.entries+len(names)
	for _, name := range names {
		if err := s.visit(filepath.Join(dir, name), path.Join(folder, nameOf(name))); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) list(dir string) ([]string, error) {
	opened, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	names, err := opened.Readdirnames(s.room - s.entries + 1)
	switch {
	case s.entries+len(names) > s.room && s.room < maxEntries:
		return nil, wire.Errorf(wire.TooLarge, "all file triggers together may look at %d files and folders, and the others leave %s only %d; narrow the patterns, or pause one", maxAllEntries, s.root, s.room)
	case s.entries+len(names) > s.room:
		return nil, wire.Errorf(wire.TooLarge, "watching %s means looking at more than %d files and folders; choose a smaller folder, or patterns such as src/**/*.go or !build", s.root, maxEntries)
	case errors.Is(err, io.EOF):
		return nil, nil
	}
	return names, err
}

func (s *survey) visit(full, name string) error {
	var stat unix.Stat_t
	gone := unix.Lstat(full, &stat) != nil
	switch kind := stat.Mode & unix.S_IFMT; {
	case gone:
	case kind == unix.S_IFDIR && s.enters(name) && full != s.private:
		return s.walk(full, name)
	case (kind == unix.S_IFREG || kind == unix.S_IFLNK) && s.takes(name):
		f := file{Size: stat.Size, Modified: stat.Mtim.Nano(), Touched: stat.Ctim.Nano()}
		if known := s.known[name]; known.Touched == f.Touched && known.Size == f.Size {
			f.Sum = known.Sum
		}
		if f.Sum == 0 && s.known != nil && f.Size <= maxSummed {
			f.Sum = sum(full)
		}
		s.files[name] = f
	}
	return nil
}

// sum is 0 for a link, and for a file that cannot be read.
func sum(path string) uint64 {
	opened, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return 0
	}
	defer func() { _ = opened.Close() }()
	hash := fnv.New64a()
	if _, err := io.Copy(hash, io.LimitReader(opened, maxSummed)); err != nil {
		return 0
	}
	return hash.Sum64()
}

func unwatchable(dir string, err error) error {
	if _, worded := errors.AsType[*wire.Error](err); worded {
		return err
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) {
		return wire.Errorf(wire.TooLarge, "the system allows no more watches or open files, so %s cannot be watched; narrow the patterns, or close a program that watches many files", dir)
	}
	return wire.Errorf(wire.Invalid, "the folder cannot be watched (%v); make it readable, or watch another", err)
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func within(path, folder string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
}
