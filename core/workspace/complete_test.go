package workspace_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

func TestCompletionCoversEveryFolderBestFirst(t *testing.T) {
	bed := testbed.New(t)
	write := func(names ...string) {
		for _, name := range names {
			path := filepath.Join(bed.Dir, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte("ignored\n"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	write("a/app/.gitignore", "a/app/ignored/main.go", "a/app/cmd/deep/Main.go", "a/app/domain.go", "a/app/my/plain.txt", "a/app/main/x.go", "a/app/other",
		"b/app/maintain.md", "b/app/node_modules/main.js")
	if err := exec.Command("git", "init", "--quiet", filepath.Join(bed.Dir, "a/app")).Run(); err != nil {
		t.Fatal(err)
	}
	bed.Start()
	project := testbed.Call(bed, wire.AddProject, wire.NewProject{Folders: []string{filepath.Join(bed.Dir, "a/app"), filepath.Join(bed.Dir, "b/app")}})
	complete := func(typed string) string {
		var found []string
		for _, match := range testbed.Call(bed, wire.CompleteFile, wire.FileQuery{Place: wire.Place{Project: project.ID}, Query: typed}) {
			found = append(found, match.Folder+":"+match.Relative)
		}
		return strings.Join(found, " ")
	}
	for typed, want := range map[string]string{
		"main":    "a/app:cmd/deep/Main.go b/app:maintain.md a/app:domain.go a/app:main/x.go a/app:my/plain.txt",
		"b/app/m": "b/app:maintain.md",
		"zzz":     "",
	} {
		if got := complete(typed); got != want {
			t.Errorf("%q gave %q, want %q", typed, got, want)
		}
	}
	write("b/app/fresh")
	bed.Await("a new file to be listed", func() bool { return complete("fresh") == "b/app:fresh" })
}
