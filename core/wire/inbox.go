package wire

import "time"

// Operations on the inbox.
var (
	ListInbox   = op[None, []InboxItem]("inbox.list", AgentsToo, "List what waits for the owner, oldest first.")
	AnswerInbox = op[InboxAnswer, InboxItem]("inbox.answer", OwnerOnly, "Answer an approval, a question or a plan, or dismiss a failure. The first answer wins, and a different one later is a conflict.")
)

// InboxKind is the kind of thing that waits.
type InboxKind string

// The kinds.
const (
	InboxApproval InboxKind = "approval"
	InboxQuestion InboxKind = "question"
	// InboxPlan holds a plan as its input. Allow leaves plan mode and goes ahead, and Deny with a reason asks for changes.
	InboxPlan    InboxKind = "plan"
	InboxFailure InboxKind = "failure"
	// InboxBudget offers to raise a limit that work waits for. Allow raises it, and Deny leaves the work waiting.
	InboxBudget InboxKind = "budget"
	// InboxProposal has the id of a Proposal, and that in words as its input. Allow carries it out.
	InboxProposal InboxKind = "proposal"
	// InboxNotice is a message from an agent, to be dismissed.
	InboxNotice InboxKind = "notice"
	// InboxReview says that a review is ready or paused. It goes when that changes, or is dismissed.
	InboxReview InboxKind = "review"
)

// Answer settles an inbox item.
type Answer string

// The answers. Dismiss clears a failure, and is also what an approval gets when its turn ends first.
const (
	AnswerAllow  Answer = "allow"
	AnswerAlways Answer = "always"
	AnswerDeny   Answer = "deny"
	// AnswerReply answers a question. Deny declines to.
	AnswerReply   Answer = "reply"
	AnswerDismiss Answer = "dismiss"
)

// InboxItem is something that waits for the owner.
type InboxItem struct {
	ID           string     `json:"id"`
	Thread       string     `json:"thread" doc:"Empty, like conversation, if the item belongs to no thread."`
	ThreadTitle  string     `json:"threadTitle" doc:"With no thread: what the item is about."`
	Conversation string     `json:"conversation"`
	Schedule     string     `json:"schedule,omitempty" doc:"The id of the schedule that it is about."`
	Kind         InboxKind  `json:"kind" enum:"approval,question,plan,failure,budget,proposal,notice,review"`
	Review       string     `json:"review,omitempty" doc:"The id of the review that it is about."`
	Summary      string     `json:"summary"`
	Tool         ToolKind   `json:"tool,omitempty" enum:"read,edit,shell,fetch,mcp,agent,other"`
	Input        string     `json:"input,omitempty" doc:"The exact command or edit, or the plan."`
	Always       string     `json:"always,omitempty" doc:"What Always would allow. Absent when it is not on offer."`
	Project      string     `json:"project,omitempty" doc:"The thread's project, if Always can be for that."`
	Why          string     `json:"why,omitempty" doc:"On an approval: why the gate asks."`
	Questions    []Question `json:"questions,omitempty"`
	Budget       *Account   `json:"budget,omitempty" doc:"On an offer to raise a limit: whose."`
	Prompt       string     `json:"prompt,omitempty" doc:"On a failure: the prompt to give prompt.resume."`
	Time         time.Time  `json:"time"`
	Answer       Answer     `json:"answer,omitempty" enum:"allow,always,deny,reply,dismiss"`
}

// InboxAnswer is the owner's answer.
type InboxAnswer struct {
	ByID
	Answer     Answer     `json:"answer" enum:"allow,always,deny,reply,dismiss"`
	Reason     string     `json:"reason,omitempty" maxLength:"10000" doc:"With deny: what the agent is told."`
	ThreadOnly bool       `json:"threadOnly,omitempty" doc:"With always: for this thread, and not its whole project."`
	Replies    [][]string `json:"replies,omitempty" maxItems:"20" doc:"With reply: for each question, the labels chosen or the owner's own words."`
}

// Question is something that an agent asks the owner.
type Question struct {
	Header   string   `json:"header,omitempty"`
	Text     string   `json:"text"`
	Choices  []Choice `json:"choices,omitempty"`
	Multiple bool     `json:"multiple,omitempty"`
	Reply    []string `json:"reply,omitempty" doc:"Once answered."`
}

// Choice is a suggested reply.
type Choice struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}
