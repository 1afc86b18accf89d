package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"osmia/core/testbed"
	"osmia/core/wire"
)

// TestTwoAgentsOnOneRepository does everything through the command line, with the real Claude Code and Codex.
func TestTwoAgentsOnOneRepository(t *testing.T) {
	t.Parallel()
	b := testbed.New(t)
	remote := filepath.Join(b.User, "remote.git")
	b.Commit(b.Dir, "greeting.txt", "hello\n")
	b.Git(b.User, "init", "--quiet", "--bare", remote)
	b.Git(b.Dir, "remote", "add", "origin", remote)
	b.Git(b.Dir, "push", "--quiet", "--set-upstream", "origin", "trunk")
	start := b.Git(b.Dir, "rev-parse", "HEAD")

	var claude, codex wire.Thread
	b.JSON(&claude, "thread", "new", "--dir", b.Dir, "--worktree", "--harness", "claude", "--permissions", "full", "--title", "French")
	b.JSON(&codex, "thread", "new", "--dir", b.Dir, "--worktree", "--harness", "codex", "--permissions", "full", "--title", "German")
	var regretted wire.Prompt
	b.Run("send", "German", "!run echo hallo >greeting.txt\n!say Translated.")
	b.Run("send", "French", "!run echo plan >notes.txt\n!say Planned.", "--wait")
	b.JSON(&regretted, "send", "French", "!run echo bonjour >greeting.txt; echo x >extra.txt\n!say Traduit.", "--wait")
	b.Run("wait", "German")
	expectFiles(t, claude.Dir, "greeting.txt", "bonjour\n")
	expectFiles(t, codex.Dir, "greeting.txt", "hallo\n", "notes.txt", "")

	var forecast wire.Forecast
	b.JSON(&forecast, "forecast", "French")
	if c := forecast.Conflicts; len(c) != 1 || c[0].With != codex.ID || !slices.Equal(c[0].Files, []string{"greeting.txt"}) {
		t.Fatalf("the forecast is %+v", forecast)
	}

	b.Run("rewind", "French", "--to", regretted.ID, "--yes")
	expectFiles(t, claude.Dir, "greeting.txt", "hello\n", "notes.txt", "plan\n", "extra.txt", "")
	if b.JSON(&forecast, "forecast"); len(forecast.Conflicts)+len(forecast.Unchecked) > 0 {
		t.Fatalf("after the rewind the forecast is %+v", forecast)
	}
	if reply := b.Run("send", "French", "!say Ready.", "--wait"); reply != "Ready.\n" {
		t.Fatalf("after the rewind the reply is %q", reply)
	}
	if log := b.Run("log", "French"); !strings.Contains(log, "Planned.") || strings.Contains(log, "Traduit.") {
		t.Fatalf("after the rewind the log is:\n%s", log)
	}

	var changed []wire.ChangedFile
	if b.JSON(&changed, "diff", "German"); len(changed) != 1 || changed[0].Path != "greeting.txt" || changed[0].Status != wire.FileModified {
		t.Fatalf("the diff is %+v", changed)
	}
	b.Run("commit", "German", "-m", "Greet in German")
	b.Run("push", "German")
	b.JSON(&codex, "thread", "show", "German")
	pushed := []string{b.Git(remote, "log", "-1", "--format=%s %P", codex.Branch), b.Git(remote, "show", codex.Branch+":greeting.txt"), b.Git(remote, "rev-parse", "trunk")}
	if !slices.Equal(pushed, []string{"Greet in German " + start, "hallo", start}) {
		t.Fatalf("the remote has %q", pushed)
	}
	if status := b.Git(b.Dir, "status", "--porcelain"); status != "" || b.Git(b.Dir, "rev-parse", "HEAD") != start {
		t.Fatalf("the owner's checkout changed: %s", status)
	}
}

// expectFiles checks files, given as a path and its text in turn. A missing file reads as empty.
func expectFiles(t *testing.T, dir string, files ...string) {
	t.Helper()
	for pair := range slices.Chunk(files, 2) {
		if text, _ := os.ReadFile(filepath.Join(dir, pair[0])); string(text) != pair[1] {
			t.Fatalf("%s in %s holds %q, want %q", pair[0], dir, text, pair[1])
		}
	}
}
