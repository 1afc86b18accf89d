package wire

import "time"

// Operations on the inbox and on the rules that answer for the owner.
var (
	ListInbox   = op[None, []InboxItem]("inbox.list", AgentsToo, "List what waits for the owner, oldest first.")
	AnswerInbox = op[InboxAnswer, InboxItem]("inbox.answer", OwnerOnly, "Answer an approval or dismiss a failure. The first answer wins, and a different one later is a conflict.")
	ListRules   = op[None, []Rule]("rule.list", AgentsToo, "List the permission rules.")
	AddRule     = op[NewRule, Rule]("rule.add", OwnerOnly, "Add a permission rule.")
	RemoveRule  = op[ByID, None]("rule.remove", OwnerOnly, "Remove a permission rule.")
)

// InboxKind is the kind of thing that waits.
type InboxKind string

// The kinds.
const (
	InboxApproval InboxKind = "approval"
	InboxFailure  InboxKind = "failure"
)

// Answer settles an inbox item.
type Answer string

// The answers. Dismiss clears a failure, and is also what an approval gets when its turn ends first.
const (
	AnswerAllow   Answer = "allow"
	AnswerAlways  Answer = "always"
	AnswerDeny    Answer = "deny"
	AnswerDismiss Answer = "dismiss"
)

// InboxItem is something that waits for the owner.
type InboxItem struct {
	ID           string    `json:"id"`
	Thread       string    `json:"thread"`
	ThreadTitle  string    `json:"threadTitle"`
	Conversation string    `json:"conversation"`
	Kind         InboxKind `json:"kind" enum:"approval,failure"`
	Summary      string    `json:"summary"`
	Tool         ToolKind  `json:"tool,omitempty" enum:"read,edit,shell,fetch,mcp,other"`
	Input        string    `json:"input,omitempty" doc:"The exact command or edit."`
	Always       string    `json:"always,omitempty" doc:"What Always would allow, and where. Absent when it is not on offer."`
	Prompt       string    `json:"prompt,omitempty" doc:"On a failure: the prompt to give prompt.resume."`
	Time         time.Time `json:"time"`
	Answer       Answer    `json:"answer,omitempty" enum:"allow,always,deny,dismiss"`
}

// InboxAnswer is the owner's answer.
type InboxAnswer struct {
	ByID
	Answer Answer `json:"answer" enum:"allow,always,deny,dismiss"`
	Reason string `json:"reason,omitempty" maxLength:"10000" doc:"With deny: what the agent is told."`
}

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
	Tool    ToolKind `json:"tool" enum:"read,edit,shell,fetch,mcp,other"`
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
