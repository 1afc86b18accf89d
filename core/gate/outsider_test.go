package gate

import (
	"path/filepath"
	"testing"

	"osmia/core/wire"
)

func TestAnOutsidersTurnAsksBeforeReadingOutside(t *testing.T) {
	p := policy(t, wire.ModeOutsider, rule(wire.Allow, wire.ToolShell, "cat *"), rule(wire.Allow, wire.ToolRead, "*"))
	check(t, p, wire.ToolRead, Allow, "a.go", ".", "out/project/a.go", "~/.claude/skills/a/SKILL.md")
	check(t, p, wire.ToolRead, Ask, "../a", "~/.ssh/id_ed25519", "out/a", "/etc/hosts")
	check(t, p, wire.ToolShell, Allow, "cat a.go")
	check(t, p, wire.ToolShell, Ask, "cat ../a", "cat /etc/hosts", "cat $FILE", "ls")
	check(t, p, wire.ToolEdit, Ask, "a.go")

	p.Rules = p.Decide(call(wire.ToolRead, filepath.Join(p.UserHome, "a"))).Always
	check(t, p, wire.ToolRead, Allow, "../a")
	check(t, p, wire.ToolRead, Ask, "../b")
}

func TestTheStricterModeWins(t *testing.T) {
	modes := []wire.Mode{wire.ModeOutsider, wire.ModeAsk, wire.ModeEdits, wire.ModeFull}
	for i, mode := range modes {
		for j, ceiling := range modes {
			if got := mode.Under(ceiling); got != modes[min(i, j)] {
				t.Errorf("%s under %s is %s", mode, ceiling, got)
			}
		}
	}
}
