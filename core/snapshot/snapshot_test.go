package snapshot_test

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"osmia/core/git"
	"osmia/core/snapshot"
	"osmia/core/store"
	"osmia/core/testbed"
)

// hostile would change bytes on their way into git or out of it.
const hostile = "* text=auto eol=crlf ident filter=shout\n*.txt working-tree-encoding=UTF-16\n"

type lab struct {
	*testbed.Bed
	*snapshot.Snapshots
}

func newLab(t *testing.T) lab {
	bed := testbed.New(t)
	for _, setting := range []string{"core.autocrlf true", "core.fileMode false", "core.symlinks false", "filter.shout.clean rev", "filter.shout.smudge rev"} {
		bed.Git(bed.Dir, append([]string{"config", "--global"}, strings.Fields(setting)...)...)
	}
	if err := bed.Home.Create(); err != nil {
		t.Fatal(err)
	}
	return lab{bed, &snapshot.Snapshots{Home: bed.Home, Git: git.Git{Environ: func(context.Context) ([]string, error) { return bed.Env, nil }}}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// restore takes every file of dir back to a shot.
func (l lab) restore(ctx context.Context, dir string, to snapshot.Shot) (string, error) {
	now := must(l.Capture(ctx, dir))
	var paths []string
	for _, change := range must(l.Compare(ctx, dir, now.Tree, to.Tree)) {
		paths = append(paths, change.Path)
	}
	return l.Restore(ctx, store.Snapshot{Folder: dir, TreeBefore: now.Tree, Target: to.Tree, Pending: git.JoinPaths(paths)})
}

// read describes each file and link under dir, without git.
func read(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		switch name := strings.TrimPrefix(path, dir); {
		case entry.Name() == ".git":
			return filepath.SkipDir
		case entry.Type() == fs.ModeSymlink:
			files[name] = "link to " + must(os.Readlink(path))
		case !entry.IsDir():
			files[name] = fmt.Sprintf("%v %q", must(entry.Info()).Mode()&0o100, must(os.ReadFile(path)))
		}
		return nil
	})
	return files
}

var (
	names    = rapid.SampledFrom([]string{"a", "b.txt", "-rf", "two words", "東京", "line\nbreak", `"q"\`, ":(top)*", "git~1"})
	contents = rapid.OneOf(rapid.SliceOf(rapid.Byte()), rapid.Map(rapid.SampledFrom([]string{"", "a\r\nb\n", "$Id: x $\n", "\xef\xbb\xbfbom", "\xff\xfea\x00"}), func(s string) []byte { return []byte(s) }))
)

// scramble replaces a few paths, so that files, folders and links take each other's places.
func scramble(t *rapid.T, dir string) {
	for range rapid.IntRange(1, 8).Draw(t, "edits") {
		path := dir
		for _, name := range rapid.SliceOfN(names, 1, 3).Draw(t, "path") {
			if info, err := os.Lstat(path); err != nil || !info.IsDir() {
				_, _ = os.Remove(path), os.Mkdir(path, 0o700)
			}
			path = filepath.Join(path, name)
		}
		_ = os.RemoveAll(path)
		switch kind := rapid.SampledFrom([]fs.FileMode{0, fs.ModeSymlink, 0o644, 0o755}).Draw(t, "kind"); kind {
		case 0:
		case fs.ModeSymlink:
			must(0, os.Symlink(names.Draw(t, "target"), path))
		default:
			must(0, os.WriteFile(path, contents.Draw(t, "content"), kind))
		}
	}
}

func TestAnyTreeComesBackByteForByte(t *testing.T) {
	l, ctx := newLab(t), t.Context()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "15"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			must(0, f.Value.Set(value))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		dir := must(os.MkdirTemp(l.Dir, ""))
		l.Write(dir, ".gitattributes", hostile)
		if rapid.Bool().Draw(t, "repository") {
			l.Bed.Git(dir, "init", "--quiet")
		}
		var shots []snapshot.Shot
		var states []map[string]string
		for range 3 {
			scramble(t, dir)
			shots, states = append(shots, must(l.Capture(ctx, dir))), append(states, read(dir))
		}
		for _, i := range rapid.Permutation([]int{0, 1, 2}).Draw(t, "order") {
			tree, err := l.restore(ctx, dir, shots[i])
			if got := read(dir); err != nil || tree != shots[i].Tree || !maps.Equal(got, states[i]) {
				t.Fatalf("state %d came back as %q, not %q: %v", i, got, states[i], err)
			}
		}
	})
}

func TestTheRepositoryGainsNothingAndItsCollectionBreaksNothing(t *testing.T) {
	t.Parallel()
	l, ctx := newLab(t), t.Context()
	l.Commit(l.Dir, "packed", "one\n")
	l.Bed.Git(l.Dir, "gc", "--quiet")
	l.Commit(l.Dir, "loose", "two\n")
	l.Write(l.Dir, "untracked", "three\r\n")
	gitDir := func() map[string]string {
		files := map[string]string{}
		for _, entry := range must(os.ReadDir(filepath.Join(l.Dir, ".git"))) {
			files[entry.Name()] = fmt.Sprint(read(filepath.Join(l.Dir, ".git", entry.Name())))
		}
		return files
	}
	theirs, files := gitDir(), read(l.Dir)
	shot := must(l.Capture(ctx, l.Dir))
	if !maps.Equal(gitDir(), theirs) {
		t.Fatal("the snapshot changed the repository")
	}
	if loose := must(filepath.Glob(l.Bed.Home.State("snapshots", "*", "objects", "??", "*"))); len(loose) != 5 {
		t.Errorf("the packed file should be borrowed, leaving the second commit's three objects and two new ones: %q", loose)
	}

	for _, line := range []string{"checkout --quiet --orphan other", "rm --quiet -rf .", "clean --quiet -f", "branch --quiet -D trunk", "reflog expire --expire=now --all", "gc --quiet --prune=now"} {
		l.Bed.Git(l.Dir, strings.Fields(line)...)
	}
	theirs = gitDir()
	must(l.restore(ctx, l.Dir, shot))
	if !maps.Equal(read(l.Dir), files) || !maps.Equal(gitDir(), theirs) {
		t.Fatalf("restored %q", read(l.Dir))
	}
}

func TestWhatASnapshotHolds(t *testing.T) {
	t.Parallel()
	l, ctx := newLab(t), t.Context()
	l.Commit(l.Dir, "tracked.log", "")
	empty := must(l.Capture(ctx, l.Dir))
	l.Commit(filepath.Join(l.Dir, "nested"), "inner", "", ".gitignore", "junk\n", "junk", "")
	limit := strings.Repeat("x", 10<<20)
	l.Write(l.Dir, ".gitignore", "*.log\n", "tracked.log", "new", "other.log", "", "fits", limit, "big", limit+"x")
	shot := must(l.Capture(ctx, l.Dir))
	var held []string
	for _, change := range must(l.Compare(ctx, l.Dir, empty.Tree, shot.Tree)) {
		held = append(held, change.Path)
	}
	if !slices.Equal(held, []string{".gitignore", "fits", "nested/.gitignore", "nested/inner", "tracked.log"}) || !slices.Equal(shot.Skipped, []string{"big", "nested/"}) {
		t.Fatalf("it holds %q and skips %q", held, shot.Skipped)
	}
}

func TestARestoreSparesWhatChangedAfterItWasOrdered(t *testing.T) {
	t.Parallel()
	l, ctx := newLab(t), t.Context()
	l.Write(l.Dir, "a", "old", "secret", "old")
	must(0, os.Chmod(filepath.Join(l.Dir, "secret"), 0o600))
	then := must(l.Capture(ctx, l.Dir))
	l.Write(l.Dir, "a", "new", "secret", "new")
	order := store.Snapshot{Folder: l.Dir, TreeBefore: must(l.Capture(ctx, l.Dir)).Tree, Target: then.Tree, Pending: git.JoinPaths([]string{"a", "secret"})}
	l.Write(l.Dir, "a", "newer")
	_, err := l.Restore(ctx, order)
	if files := read(l.Dir); err == nil || !strings.Contains(files["/a"], "newer") || !strings.Contains(files["/secret"], "old") {
		t.Fatalf("%q, %v", files, err)
	}
	if mode := must(os.Stat(filepath.Join(l.Dir, "secret"))).Mode(); mode != 0o600 {
		t.Errorf("a private file became %v", mode)
	}
}

func TestADamagedIndexCostsOneSnapshot(t *testing.T) {
	t.Parallel()
	l, ctx := newLab(t), t.Context()
	l.Write(l.Dir, "a", "one")
	first := must(l.Capture(ctx, l.Dir))
	l.Write(must(filepath.Glob(l.Bed.Home.State("snapshots", "*", "worktrees", "*")))[0], "index", "junk")
	l.Write(l.Dir, "a", "one")
	if _, err := l.Capture(ctx, l.Dir); err == nil {
		t.Fatal("the damage went unseen")
	}
	if again := must(l.Capture(ctx, l.Dir)); again.Tree != first.Tree {
		t.Fatal("the tree differs")
	}
}

func TestASmallFolderNeedsNoGitUntilItChanges(t *testing.T) {
	t.Parallel()
	l, ctx := newLab(t), t.Context()
	trace := filepath.Join(l.User, "trace")
	l.Commit(l.Dir, "sub/file", "one")
	l.Write(l.Dir, "untracked", "")
	must(0, l.Setenv("GIT_TRACE="+trace))
	file := filepath.Join(l.Dir, "sub", "file")
	for what, change := range map[string]func(){
		"an edit of the same size": func() { l.Write(l.Dir, "sub/file", "two") },
		"a new file":               func() { l.Write(l.Dir, "sub/new", "") },
		"a mode":                   func() { must(0, os.Chmod(file, 0o755)) },
		"a rule":                   func() { l.Write(l.Dir, ".git/info/exclude", "untracked\n") },
		"a commit":                 func() { l.Bed.Git(l.Dir, "commit", "--allow-empty", "--message", "Nothing") },
	} {
		var before snapshot.Shot
		l.Await("a snapshot that runs no git", func() bool {
			_ = os.Remove(trace)
			before = must(l.Capture(ctx, l.Dir))
			_, err := os.Stat(trace)
			return err != nil
		})
		change()
		if after := must(l.Capture(ctx, l.Dir)); after.Tree == before.Tree && after.Head == before.Head {
			t.Errorf("%s went unseen", what)
		}
	}
}
