package wire

import "time"

// Operations on the rules that answer for the owner, and on what the gate has decided.
var (
	ListRules     = op[None, []Rule]("rule.list", AgentsToo, "List the permission rules.")
	AddRule       = op[NewRule, Rule]("rule.add", OwnerOnly, "Add a permission rule.")
	RemoveRule    = op[ByID, None]("rule.remove", OwnerOnly, "Remove a permission rule.")
	EditRule      = op[Rule, Rule]("rule.edit", OwnerOnly, "Replace a permission rule.")
	ListDecisions = op[DecisionQuery, []Decision]("decision.list", OwnerOnly, "List who decided what about tool calls and why, the newest first.")
)

// Effect is what a rule does to the calls that it matches.
type Effect string

// The effects. Deny comes before Ask, and Ask before Allow.
const (
	Allow Effect = "allow"
	Ask   Effect = "ask"
	Deny  Effect = "deny"
)

// NewRule describes a rule to add.
type NewRule struct {
	Effect  Effect   `json:"effect" enum:"allow,ask,deny"`
	Tool    ToolKind `json:"tool" enum:"read,edit,shell,fetch,mcp,agent,other"`
	Pattern string   `json:"pattern" minLength:"1" doc:"A command, path, host or tool name. A * stands for anything."`
	Exact   bool     `json:"exact,omitempty" doc:"The pattern is literal text: a * is only a *."`
	Project string   `json:"project,omitempty" doc:"Only in this project."`
	Thread  string   `json:"thread,omitempty" doc:"Only in this thread."`
}

// Rule answers for the owner.
type Rule struct {
	ID string `json:"id"`
	NewRule
}

// Decider is who or what settled a call.
type Decider string

// The deciders. ByOsmia is the ban on its state folder, and ByHarness the user's own harness settings.
const (
	ByOwner    Decider = "owner"
	ByRule     Decider = "rule"
	ByMode     Decider = "mode"
	ByReviewer Decider = "reviewer"
	ByHarness  Decider = "harness"
	ByOsmia    Decider = "osmia"
)

// Decision is one line of the gate's history.
type Decision struct {
	Seq         int64     `json:"seq"`
	Time        time.Time `json:"time"`
	Thread      string    `json:"thread"`
	ThreadTitle string    `json:"threadTitle"`
	Tool        ToolKind  `json:"tool" enum:"read,edit,shell,fetch,mcp,agent,other"`
	Summary     string    `json:"summary"`
	Allowed     bool      `json:"allowed"`
	By          Decider   `json:"by" enum:"owner,rule,mode,reviewer,harness,osmia"`
	Why         string    `json:"why"`
}

// DecisionQuery chooses a page of the history.
type DecisionQuery struct {
	Thread string `json:"thread,omitempty"`
	Before int64  `json:"before,omitempty" minimum:"0"`
	Limit  int    `json:"limit,omitempty" minimum:"0" maximum:"1000" doc:"The default is 100."`
}
