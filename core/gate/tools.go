package gate

import (
	"slices"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

var (
	// acting tools start or rearrange work elsewhere.
	acting = []string{wire.CreateThreadTool, wire.MessageThreadTool, wire.OrganizeThreadTool, wire.LinkPullTool, wire.StartReviewTool}
	// homely tools tell their caller nothing about any other thread or schedule.
	homely = []string{wire.CallbackTool, wire.NotifyTool}
)

// ownTool is the name of the tool that is called, if the driver knows it for one of Osmia's.
func ownTool(call harness.Call) (string, bool) {
	if !call.Harmless || call.Kind != wire.ToolMCP || len(call.Subjects) != 1 {
		return "", false
	}
	return strings.CutPrefix(call.Subjects[0], "mcp__"+wire.ToolServer+"__")
}

// weighOwn lets Osmia's tools through, since their operations hold the caller to its ceiling and
// turn what only the owner may do into a proposal. A mode that promises to ask first still does.
func (j judgement) weighOwn(tool string) Decision {
	// A reply is published in the owner's name, which no ceiling takes back.
	if tool == wire.ReplyTool || slices.Contains(acting, tool) && (j.Mode == wire.ModeAsk || j.Plan) || j.Mode == wire.ModeOutsider && !slices.Contains(homely, tool) {
		return j.weigh()
	}
	return Decision{Verdict: Allow, By: wire.ByMode, Why: "It is one of Osmia's tools, which keep within the agent's own rights."}
}
