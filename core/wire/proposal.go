package wire

import "time"

// Operations on proposals. The owner answers one with inbox.answer, since it has its inbox item's id.
var (
	AddProposal   = op[NewProposal, Proposal]("proposal.add", AgentsToo, "Ask the owner to confirm a change. Nothing changes until they do, except that a thread with nothing to lose is archived at once.")
	GetProposal   = op[ByID, Proposal]("proposal.get", AgentsToo, "Describe a proposal. An open one is checked against things as they now stand.")
	ListProposals = op[None, []Proposal]("proposal.list", AgentsToo, "List the caller's latest proposals, the newest first.")
	AwaitProposal = op[ProposalWait, Proposal]("proposal.wait", AgentsToo, "Wait until a proposal is answered, or until a time.")
)

// NewProposal sets exactly one of its changes.
type NewProposal struct {
	Add     *NewSchedule  `json:"add,omitempty"`
	Edit    *ScheduleEdit `json:"edit,omitempty"`
	Pause   string        `json:"pause,omitempty" doc:"A schedule's id."`
	Resume  string        `json:"resume,omitempty" doc:"A schedule's id."`
	Delete  string        `json:"delete,omitempty" doc:"A schedule's id."`
	Archive string        `json:"archive,omitempty" doc:"A thread's id or title."`
	Key     string        `json:"key,omitempty" maxLength:"200" doc:"The same key twice from a caller is one proposal."`
}

// ProposalState is what has become of a proposal.
type ProposalState string

// The states. Stale means that it can no longer be carried out as it was shown.
const (
	ProposalOpen      ProposalState = "open"
	ProposalConfirmed ProposalState = "confirmed"
	ProposalDeclined  ProposalState = "declined"
	ProposalStale     ProposalState = "stale"
)

// Proposal is a change that an agent wants and only the owner may make.
type Proposal struct {
	ID       string        `json:"id"`
	State    ProposalState `json:"state" enum:"open,confirmed,declined,stale"`
	Summary  string        `json:"summary"`
	Verb     string        `json:"verb" doc:"What confirming does, in the words of a button."`
	Facts    []Fact        `json:"facts"`
	Reason   string        `json:"reason,omitempty" doc:"Why it is stale, or what the owner said in declining it."`
	Schedule string        `json:"schedule,omitempty" doc:"The schedule that it is about, or that it made."`
	Time     time.Time     `json:"time"`
}

// Fact is one line of what a proposal would bring about.
type Fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
	Was   string `json:"was,omitempty" doc:"Set if the proposal changes it."`
}

// ProposalWait says what to wait for, and until when.
type ProposalWait struct {
	ByID
	Until time.Time `json:"until"`
}

// Explain says how a proposal stands, to the agent that made it.
func (p Proposal) Explain() string {
	lead := "Proposal " + p.ID + " (" + p.Summary + ") "
	switch p.State {
	case ProposalOpen:
		return lead + "waits for the owner to confirm it. Nothing has changed yet."
	case ProposalConfirmed:
		return lead + "was confirmed, and is done."
	case ProposalStale:
		return lead + "is out of date, and changed nothing: " + p.Reason
	}
	if p.Reason == "" {
		return lead + "was declined."
	}
	return lead + "was declined. The owner says: " + p.Reason
}
