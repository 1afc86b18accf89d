package git_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/git"
	"osmia/core/testbed"
	"osmia/core/wire"
)

type diffBed struct {
	*testbed.Bed
	t    *testing.T
	repo git.Repo
}

func newDiffBed(t *testing.T, files ...string) diffBed {
	t.Parallel()
	b := diffBed{Bed: testbed.New(t), t: t}
	if b.Git(b.Dir, "init", "--quiet"); len(files) > 0 {
		b.Commit(b.Dir, files...)
	}
	var err error
	b.repo, err = git.Git{Environ: func(context.Context) ([]string, error) { return b.Env, nil }}.At(t.Context(), b.Dir)
	b.must(err)
	return b
}

func (b diffBed) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b diffBed) path(name string) string { return filepath.Join(b.Dir, name) }

func (b diffBed) uncommitted() git.Diff { return git.Diff{Repo: b.repo, From: git.Head, To: git.Disk} }

// expect checks each file as "STATUS [FROM>]PATH +ADDED -REMOVED", and returns the patches by path.
func (b diffBed) expect(diff git.Diff, want ...string) map[string]wire.Patch {
	b.t.Helper()
	list, err := diff.List(b.t.Context())
	b.must(err)
	var names []wire.FileName
	for _, file := range list.Files {
		names = append(names, wire.FileName{Path: file.Path, From: file.From})
	}
	read, err := diff.Patches(b.t.Context(), names, false)
	b.must(err)
	patches := map[string]wire.Patch{}
	for _, patch := range read {
		patches[patch.Path] = patch
	}
	var got []string
	for _, file := range list.Files {
		got = append(got, fmt.Sprintf("%s %s +%d -%d", file.Status, strings.TrimPrefix(file.From+">"+file.Path, ">"), patches[file.Path].Added, patches[file.Path].Removed))
	}
	if !slices.Equal(got, want) || len(patches) != len(want) {
		b.t.Fatalf("with %d patches, the files are\n%q, want\n%q", len(patches), got, want)
	}
	return patches
}

func numbered(word string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintln(&text, word, i)
	}
	return text.String()
}

func TestDiffOfEveryKindOfChange(t *testing.T) {
	b := newDiffBed(t, "edit", "a\n\nb\n", "gone", "x\n", "told", numbered("told", 20), "untold", numbered("untold", 20),
		"run", "r\n", "link", "l\n", "dropped", "d\n", "folder", "f\n", "logo.png", "\x89PNG\x00old", ".gitignore", "ignored\n")
	b.Write(b.User, "rules", "* diff=hostile\n")
	for _, setting := range []string{"diff.noprefix=true", "diff.mnemonicPrefix=true", "diff.external=false", "color.ui=always", "diff.renames=copies", "diff.context=0",
		"diff.suppressBlankEmpty=true", "status.showUntrackedFiles=no", "status.renames=false", "core.splitIndex=true", "diff.autoRefreshIndex=false",
		"diff.hostile.textconv=false", "core.attributesFile=~/rules"} {
		key, value, _ := strings.Cut(setting, "=")
		b.Git(b.Dir, "config", key, value)
	}
	b.Git(b.Dir, "mv", "told", "told2")
	b.Git(b.Dir, "rm", "--quiet", "--cached", "dropped")
	for _, name := range []string{"gone", "untold", "link", "folder"} {
		b.must(os.Remove(b.path(name)))
	}
	b.must(os.Chmod(b.path("run"), 0o755))
	b.must(os.Symlink("edit", b.path("link")))
	b.Write(b.Dir, "edit", "a\n\n++ c\n", "new/untold", numbered("untold", 21), "dropped", "d\ne\n", "folder/in", "i\n", "logo.png", "\x89PNG\x00new", "ignored", "i", "empty", "")
	// An agent's git is at work.
	b.Write(b.Dir, ".git/index.lock", "")
	before := b.Git(b.Dir, "count-objects") + b.repo.Stamp(".git/index")

	patches := b.expect(b.uncommitted(), "modified dropped +1 -0", "modified edit +1 -1", "added empty +0 -0", "deleted folder +0 -1", "added folder/in +1 -0",
		"deleted gone +0 -1", "modified link +1 -1", "modified logo.png +0 -0", "renamed untold>new/untold +1 -0", "modified run +0 -0", "renamed told>told2 +0 -0")
	if text := patches["edit"].Text; !strings.HasPrefix(text, "diff --git a/edit b/edit\n") || !strings.HasSuffix(text, "\n a\n \n-b\n+++ c\n") {
		t.Errorf("the owner's settings show in\n%s", text)
	}
	if logo := patches["logo.png"]; !logo.Binary || !logo.Image {
		t.Errorf("the picture is %+v", logo)
	}
	sides, err := b.uncommitted().Sides(t.Context(), wire.FileName{Path: "logo.png"})
	if err != nil || string(sides.Old.Data) != "\x89PNG\x00old" || string(sides.New.Data) != "\x89PNG\x00new" || sides.New.Type != "image/png" {
		t.Errorf("its sides are %+v and %+v, %v", sides.Old, sides.New, err)
	}
	b.expect(git.Diff{Repo: b.repo, From: git.Head, To: git.Index}, "deleted dropped +0 -1", "renamed told>told2 +0 -0")
	if after := b.Git(b.Dir, "count-objects") + b.repo.Stamp(".git/index"); after != before {
		t.Errorf("reading changed the repository from %q to %q", before, after)
	}
}

func TestDiffShowsNamesAsTyped(t *testing.T) {
	b := newDiffBed(t)
	names := []string{"*", "-n", ":(top)x", "a b/c b/d", "café 日本語.txt", "new\nline", `quo"te\`, "tab\t\x01"}
	if os.WriteFile(b.path("\xff.txt"), nil, 0o600) == nil {
		names = append(names, "\xff.txt")
	}
	var want []string
	for _, name := range names {
		b.Write(b.Dir, name, "caf\xe9\n")
		want = append(want, "added "+git.Spell(name)+" +1 -0")
	}
	// There is no commit yet.
	if patch := b.expect(b.uncommitted(), want...)["café 日本語.txt"]; !strings.Contains(patch.Text, "+++ b/café 日本語.txt") || !patch.Lossy {
		t.Errorf("the patch is %+v", patch)
	}
	b.Commit(b.Dir)
	b.expect(git.Diff{Repo: b.repo, To: b.Git(b.Dir, "rev-parse", "HEAD")}, want...)

	b.Write(b.User, "secret", "s")
	b.must(os.Symlink(b.User, b.path("out")))
	for _, path := range []string{"../home/secret", b.User + "/secret", ".git/config", "out/secret"} {
		sides, _ := b.uncommitted().Sides(t.Context(), wire.FileName{Path: path})
		if patches, _ := b.uncommitted().Patches(t.Context(), []wire.FileName{{Path: path}}, false); sides.New != nil || len(patches) > 0 {
			t.Errorf("%s was read", path)
		}
	}
}

func TestDiffConvertsLineEndsAsACommitWould(t *testing.T) {
	b := newDiffBed(t, "unix", "a\nb\n", "dos", "a\r\nb\r\n")
	b.Git(b.Dir, "config", "core.autocrlf", "true")
	b.Write(b.Dir, "unix", "a\r\nc\r\n", "dos", "a\r\nc\r\n")
	b.expect(b.uncommitted(), "modified dos +1 -1", "modified unix +1 -1")
}

func TestDiffOfABranchIsItsNetEffect(t *testing.T) {
	b := newDiffBed(t, "back", "1\n", "twice", "1\n", "moved", numbered("m", 20), "late", "1\n")
	fork := b.Git(b.Dir, "rev-parse", "HEAD")
	b.Git(b.Dir, "mv", "moved", "moved2")
	b.Commit(b.Dir, "back", "2\n", "twice", "1\n2\n", "brief", "b\n", "early", "e\n")
	b.must(os.Remove(b.path("brief")))
	b.Write(b.Dir, "back", "1\n", "twice", "1\n2\n3\n", "moved2", numbered("m", 22), "late", "2\n")
	b.expect(git.Diff{Repo: b.repo, From: fork, To: git.Disk}, "added early +1 -0", "modified late +1 -1", "renamed moved>moved2 +2 -0", "modified twice +2 -0")
}

func TestDiffOfManyFilesAndAHugeOne(t *testing.T) {
	b := newDiffBed(t, "seed", "")
	for i := range 1200 {
		b.Write(b.Dir, fmt.Sprint("many/", i), "one\ntwo\n")
	}
	b.Write(b.Dir, "bundle.js", strings.Repeat("x", 5<<20)+"\nend\n")
	counts, err := b.uncommitted().Counts(t.Context())
	if err != nil || len(counts) != 1201 || slices.ContainsFunc(counts, func(c wire.LineCount) bool { return c.Added != 2 }) {
		t.Fatalf("there are %d counts, %v", len(counts), err)
	}
	for _, asked := range []bool{false, true} {
		patches, err := b.uncommitted().Patches(t.Context(), []wire.FileName{{Path: "many/7"}, {Path: "seed"}, {Path: "bundle.js"}}, asked)
		if err != nil || len(patches) != 2 || patches[0].Text == "" || patches[1].Big == asked || len(patches[1].Text) > 5<<20 != asked {
			t.Errorf("with big %v, there are %d patches, %v", asked, len(patches), err)
		}
	}
}

func TestDiffOfSubmodules(t *testing.T) {
	b := newDiffBed(t)
	b.Commit(b.path("sub"), "s", "1\n")
	b.Commit(b.Dir)
	var versions []string
	for _, text := range []string{"2\n", "3\n"} {
		b.Commit(b.path("sub"), "s", text)
		b.expect(b.uncommitted(), "modified sub +1 -1")
		list, _ := b.uncommitted().List(t.Context())
		versions = append(versions, list.Files[0].Version)
	}
	if versions[0] == versions[1] {
		t.Error("the version did not follow the submodule's commit")
	}
	b.Commit(b.path("nested"), "n", "1\n")
	b.expect(b.uncommitted(), "added nested +1 -0", "modified sub +1 -1")
}
