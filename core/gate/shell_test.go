package gate

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"osmia/core/wire"
)

// The generated lines run three stubs, which only record their arguments.
var (
	stubs  = []string{"good", "bad", "other"}
	leaves = []string{
		"good", "good a", "good a 'b; bad'", `good "\$(bad)"`, "good a 2>&1", "good b", "ls", "echo bad", "true", "false", "good a # ; bad\ntrue", "good a >/dev/null",
		"bad", "bad x", `b\ad`, "'b'ad", `"bad" x`, "b\\\nad", "other", "good a > made", "echo x >> made", "good a >& made", "good a >../escaped", "cd ..",
		"{bad,x}", "$'\\x62ad'", "V=bad; $V", "V=bad; good $V", "${U:-bad}", "$(echo bad)", "good bad", "good {bad,x}", "good $(echo bad)", "echo bad | xargs good",
		"env bad", "env A=1 bad", "command bad", "nice -n 1 bad", "echo x | xargs bad", "echo bad | xargs env", "echo bad | sh", `find . -maxdepth 0 -exec bad \;`,
	}
	// In a shape, @ is a line, and % is a line quoted as one word.
	shapes = []string{
		"@; @", "@ && @", "@ || @", "@ | { @; }", "@\n@", "( @ )", "{ @; }", "good a $( @ )", `good a "$( @ )"`, "cat <( @ )", "X=$( @ ) good a", "{ @; } & wait",
		"if @; then @; fi", "for i in 1; do @; done", "case x in x) @;; esac", "f() { @; }; f", "cat <<END\n$( @ )\nEND\ntrue", "echo ${U:-$( @ )}", "[[ -n $( @ ) ]]",
		"sh -c %", "bash -c %", "env bash -c %", "eval %", "trap % EXIT", "echo % | bash", "bash <<< %", `S=%; bash -c "$S"`,
	}
)

func line(t *rapid.T, depth int) string {
	if depth == 0 || rapid.IntRange(0, 3).Draw(t, "stop") == 0 {
		// Half are harmless, so that many whole lines are allowed.
		return rapid.SampledFrom(leaves[:rapid.SampledFrom([]int{12, len(leaves)}).Draw(t, "among")]).Draw(t, "leaf")
	}
	var out strings.Builder
	for _, r := range rapid.SampledFrom(shapes).Draw(t, "shape") {
		switch r {
		case '@':
			out.WriteString(line(t, depth-1))
		case '%':
			out.WriteString("'" + strings.ReplaceAll(line(t, depth-1), "'", `'\''`) + "'")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func TestWhatARealShellRunsWasCoveredByTheVerdict(t *testing.T) {
	allowing := policy(t, wire.ModeEdits, rule(wire.Allow, wire.ToolShell, "good a *"), rule(wire.Allow, wire.ToolShell, "good"))
	denying := allowing
	denying.Mode, denying.Rules = wire.ModeFull, []wire.NewRule{rule(wire.Deny, wire.ToolShell, "bad *"), rule(wire.Ask, wire.ToolShell, "good bad *")}
	bin, dir := t.TempDir(), allowing.Folders[0]
	for _, name := range stubs {
		if err := os.WriteFile(filepath.Join(bin, name), fmt.Appendf(nil, "#!/bin/sh\necho %s \"$@\" >>\"$RECORD\"\n", name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	record, written := filepath.Join(bin, "record"), []string{filepath.Join(dir, "made"), filepath.Join(dir, "..", "escaped"), filepath.Join(dir, "..", "made")}
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			command := line(t, 3)
			// Two steps up would leave the scratch folder.
			if strings.Count(command, "..") > 1 {
				continue
			}
			byRule, byMode := allowing.Decide(call(wire.ToolShell, command)).Verdict == Allow, denying.Decide(call(wire.ToolShell, command)).Verdict == Allow
			if !byRule && !byMode {
				continue
			}
			for _, path := range append(written, record) {
				_ = os.Remove(path)
			}
			shell := exec.Command("bash", "-c", command)
			shell.Dir, shell.Env = dir, []string{"PATH=" + bin + ":/usr/bin:/bin", "RECORD=" + record, "HOME=" + allowing.UserHome}
			output, _ := shell.CombinedOutput()
			ran, _ := os.ReadFile(record)
			for ran := range strings.Lines(string(ran)) {
				ran = strings.TrimSpace(ran) + " "
				if byRule && ran != "good " && !strings.HasPrefix(ran, "good a ") || byMode && (strings.HasPrefix(ran, "bad ") || strings.HasPrefix(ran, "good bad ")) {
					t.Fatalf("%q was allowed, and ran %q\n%s", command, ran, output)
				}
			}
			if byRule && slices.ContainsFunc(written, func(path string) bool { return allExist([]string{path}) }) {
				t.Fatalf("%q was allowed, and wrote a file", command)
			}
		}
	})
}
