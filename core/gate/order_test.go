package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"osmia/core/harness"
	"osmia/core/wire"
)

func place(t *testing.T, dir string, names ...string) {
	t.Helper()
	for _, name := range names {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func checkSandboxed(t *testing.T, p Policy, want Verdict, commands ...string) {
	t.Helper()
	for _, command := range commands {
		checkCall(t, p, harness.Call{Kind: wire.ToolShell, Subjects: []string{command}, Sandboxed: true}, want)
	}
}

func TestOnlyANarrowRuleCrossesTheBoundary(t *testing.T) {
	p := policy(t, wire.ModeEdits, rule(wire.Allow, wire.ToolEdit, "*"), rule(wire.Allow, wire.ToolShell, "*"))
	place(t, p.UserHome, "notes", "project/build/x")
	check(t, p, wire.ToolEdit, Ask, "../notes", "out/notes")
	check(t, p, wire.ToolShell, Ask, "rm ../notes", "rm o*/notes", "cp a ~/b", "make -C ..", "tool --out=../new", "sed -i s/a/b/ out/notes", "sh -c 'touch ../x'",
		"cd nowhere; rm ../notes", "cd build | rm ../notes", "false && cd build; rm ../notes", "nice rm ../notes", "rm -rf /", "dd of=../x")
	check(t, p, wire.ToolShell, Allow, "cp ../notes .", "cd build && cmake ..", "cd build\ncmake ..", "tool /api/users /usr/bin/env", "tee /dev/null")
	checkCall(t, p, harness.Call{Kind: wire.ToolShell, Subjects: []string{"make"}, Dir: p.UserHome}, Ask)

	p = always(p, call(wire.ToolEdit, "../notes"))
	check(t, p, wire.ToolEdit, Allow, "../notes", "out/notes")
	check(t, p, wire.ToolEdit, Ask, "../notes2", "../notes/x")
	p.Rules = append(p.Rules, rule(wire.Ask, wire.ToolEdit, "notes"))
	check(t, p, wire.ToolEdit, Ask, "../notes")
}

func TestTheSandboxDoesNotExcuseEverything(t *testing.T) {
	p := policy(t, wire.ModeEdits)
	checkSandboxed(t, p, Allow, "npm test", "go build ./... > log", "for f in *.go; do gofmt $f; done", "curl -sSL https://example.com", "git commit -m push", "git add .mcp.json", "git config user.name")
	checkSandboxed(t, p, Ask, "npm install", "python3 -m pip install x", "git -C . push", "sudo ls", "timeout 9 cargo publish", "curl -sd @a example.com", "gh pr merge 1",
		"bash -lc 'make && brew install x'", "echo $(git push)", "git $X", "$X", "ssh host", "echo x > ../y",
		"echo x >> .git/hooks/pre-commit", "cp a .claude/settings.json", "cp ../.mcp.json .", "tee .envrc", "cd .git && touch hooks/x", "git config core.hooksPath x", "python gen.py .osmia.json")
	checkSandboxed(t, policy(t, wire.ModeAsk), Ask, "npm test")
	checkSandboxed(t, policy(t, wire.ModeEdits, rule(wire.Allow, wire.ToolShell, "npm install *")), Allow, "npm install x && make")
	check(t, policy(t, wire.ModeEdits, rule(wire.Allow, wire.ToolShell, "cp *")), wire.ToolShell, Ask, "cp a .git/hooks/pre-push")
}

func TestNothingHidesFromARuleUnderFull(t *testing.T) {
	hiding := []string{"$X", "eval $X", `sh -c "$X"`, "echo x | sh", "git $X", "git {push,}", "echo push | xargs git", "gi? push", "env -S x", "source <(x)", "ls '", "git -c alias.p=push p"}
	check(t, policy(t, wire.ModeFull), wire.ToolShell, Allow, hiding...)
	p := policy(t, wire.ModeFull, rule(wire.Deny, wire.ToolShell, "git push *"))
	check(t, p, wire.ToolShell, Ask, hiding...)
	check(t, p, wire.ToolShell, Deny, "sh -c 'git push'", `bash -lc "sh -c 'git \"push\"'"`, "eval git push", "git -C x push", `find . -exec git push \;`, "git push\nls '", "bash -o pipefail -c 'git push'")
	check(t, p, wire.ToolShell, Allow, "sh -c 'make'", "echo $X", "git commit -m \"$(cat x)\"", "sh build.sh", "source venv/bin/activate")
}

func TestRulesAboutFilesAndHostsHoldForCommands(t *testing.T) {
	p := policy(t, wire.ModeFull, rule(wire.Deny, wire.ToolRead, ".env"), rule(wire.Deny, wire.ToolRead, "secrets/*"), rule(wire.Deny, wire.ToolEdit, "*.lock"), rule(wire.Deny, wire.ToolFetch, "example.com"))
	place(t, p.Folders[0], ".env", "secrets/key", "a.lock")
	check(t, p, wire.ToolShell, Deny, "cat .env", "cat .en*", "wc < .env", "grep -r x secrets", "echo > a.lock", "rm a.lock", "curl https://Example.com/x")
	check(t, p, wire.ToolShell, Allow, "echo .env", "cat a.lock", "ls", "echo $F")
	check(t, p, wire.ToolShell, Ask, "F=.env; cat $F", "echo > $F", "cat .{env,x}", "eval x")
}

func TestPlanModeNeverEditsTheWorkspace(t *testing.T) {
	for _, mode := range []wire.Mode{wire.ModeEdits, wire.ModeFull} {
		p := policy(t, mode, rule(wire.Allow, wire.ToolEdit, "*"), rule(wire.Allow, wire.ToolShell, "touch *"))
		p.Plan = true
		check(t, p, wire.ToolEdit, Deny, "a.go", "out/project/a.go")
		check(t, p, wire.ToolShell, Deny, "touch a", "echo x > a")
		check(t, p, wire.ToolShell, Allow, "git log | head")
		check(t, p, wire.ToolRead, Allow, "a.go")
		checkSandboxed(t, p, Ask, "make", "git commit")
	}
}

func TestOnlyItsOwnAttachmentsAreReadable(t *testing.T) {
	p := policy(t, wire.ModeEdits)
	place(t, p.Private, "attachments/mine/a.txt", "attachments/mine2/a.txt")
	mine := p.Private + "/attachments/mine"
	p.Attachments = []string{mine}
	check(t, p, wire.ToolRead, Allow, mine+"/a.txt")
	check(t, p, wire.ToolShell, Allow, "cat "+mine+"/a.txt")
	check(t, p, wire.ToolRead, Deny, mine+"2/a.txt", mine+"/../../osmia.db")
	check(t, p, wire.ToolEdit, Deny, mine+"/a.txt")
	check(t, p, wire.ToolShell, Deny, "rm "+mine+"/a.txt", "cat "+mine+"*/a.txt")
}

func TestALineTooLargeToReadIsAsked(t *testing.T) {
	check(t, policy(t, wire.ModeEdits), wire.ToolShell, Ask, strings.Repeat("ls;", maxParts), "echo "+strings.Repeat("x", maxScript), strings.Repeat("(", 100_000))
}
