package codex

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/harness"
	"osmia/core/wire"
)

func TestOnlyASystemShellIsUnwrapped(t *testing.T) {
	for command, want := range map[string]string{
		`/bin/bash -lc ls`:                     `ls`,
		`/bin/zsh -c 'echo $HOME; rm *'`:       `echo $HOME; rm *`,
		`/bin/bash -lc "echo 'a' "'$(b) !'`:    `echo 'a' $(b) !`,
		`./bash -lc ls`:                        `./bash -lc ls`,
		`/bin/bash -lc ls extra`:               `/bin/bash -lc ls extra`,
		`/usr/bin/../../tmp/bash -lc 'ls -la'`: `/usr/bin/../../tmp/bash -lc 'ls -la'`,
	} {
		if got := unwrap(command); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestAPatchShowsTheGateEveryPath(t *testing.T) {
	d := &driver{Launch: harness.Launch{Folders: []string{"/work"}}}
	patch := "*** Begin Patch\n*** Add File: a\n+new\n  *** Delete File: ../b \r\n*** Update File: /work/c\n*** Move to: /d\n@@\n-old\n+new\n*** End Patch"
	c := d.hookedCall("apply_patch", object{"command": patch}, "/work")
	if c.Kind != wire.ToolEdit || !slices.Equal(c.Subjects, []string{"a", "../b", "/work/c", "/d"}) {
		t.Errorf("got %+v", c)
	}
	if c.Summary != "Write a, Delete ../b, Move c to /d" || !strings.HasSuffix(c.Input, "@@ Move c to /d @@\n@@\n-old\n+new\n") {
		t.Errorf("got %q and %q", c.Summary, c.Input)
	}
	if c := d.hookedCall("apply_patch", object{"command": "no patch"}, "/work"); c.Kind != wire.ToolOther || c.Harmless {
		t.Errorf("what is no patch must be asked about, got %+v", c)
	}
}

func FuzzAPatchIsAnEditOnlyWithPaths(f *testing.F) {
	f.Add("*** Move to: a\n*** Update File: b\n*** Move to: c\n+x\n*** End of File")
	f.Fuzz(func(t *testing.T, patch string) {
		d := &driver{Launch: harness.Launch{Folders: []string{"/"}}}
		c := d.editCall(parsePatch(patch), "/")
		if c.Kind == wire.ToolEdit && (len(c.Subjects) == 0 || slices.ContainsFunc(c.Subjects, func(path string) bool { return !strings.Contains(patch, path) })) {
			t.Fatalf("got %+v", c)
		}
	})
}

func TestTheHookBlocksWithoutItsBridge(t *testing.T) {
	if err := runHook(filepath.Join(t.TempDir(), "gone.sock")); err == nil {
		t.Fatal("it allowed the call")
	}
}
