package gate

import (
	"testing"

	"osmia/core/wire"
)

func TestOsmiasOwnTools(t *testing.T) {
	planning, ruled := policy(t, wire.ModeFull), policy(t, wire.ModeFull, rule(wire.Deny, wire.ToolMCP, "mcp__osmia__*"))
	planning.Plan = true
	for _, c := range []struct {
		policy              Policy
		homely, reads, acts Verdict
	}{
		{policy(t, wire.ModeOutsider), Allow, Ask, Ask},
		{policy(t, wire.ModeAsk), Allow, Allow, Ask},
		{planning, Allow, Allow, Ask},
		{policy(t, wire.ModeEdits), Allow, Allow, Allow},
		{policy(t, wire.ModeAsk, rule(wire.Allow, wire.ToolMCP, "mcp__osmia__*")), Allow, Allow, Allow},
		{ruled, Deny, Deny, Deny},
	} {
		for tool, want := range map[string]Verdict{
			wire.CallbackTool: c.homely, wire.NotifyTool: c.homely, "read_thread": c.reads,
			wire.CreateThreadTool: c.acts, wire.MessageThreadTool: c.acts, wire.OrganizeThreadTool: c.acts,
		} {
			own := call(wire.ToolMCP, "mcp__osmia__"+tool)
			own.Harmless = true
			checkCall(t, c.policy, own, want)
		}
	}
	// A name alone proves nothing. The driver must know the tool for Osmia's.
	check(t, policy(t, wire.ModeEdits), wire.ToolMCP, Undecided, "mcp__osmia__read_thread")
}
