package wire

// Operations that hand a pull request's feedback to an agent.
var (
	PreviewFeedback = op[PullRef, FeedbackPreview]("feedback.preview", OwnerOnly, "Say what feedback.address would hand over, where, and whose words would hold the agent to asking. It starts nothing.")
	AddressFeedback = op[NewFeedback, FeedbackStart]("feedback.address", OwnerOnly, "Give a pull request's open comments and failing checks to a thread on its branch, which is made if there is none.")
)

// Operations for agents' tools.
var (
	ListAgentPulls = op[AgentPullQuery, PullList]("feedback.pulls", AgentsToo, "List the open pull requests that the owner opened or is asked to review.")
	ReadFeedback   = op[AgentPullRef, FeedbackText]("feedback.read", AgentsToo, "Read a pull request's description, open comments and failing checks, as quoted text.")
	LinkOwnThread  = op[AgentPullRef, PullID]("feedback.link", AgentsToo, "Link the calling agent's thread to a pull request.")
	AnswerFeedback = op[FeedbackAnswer, PullComment]("feedback.reply", AgentsToo, "Reply, signed as an agent, on a pull request that the caller's thread links to, or resolve a thread of comments there.")
)

// The tools for pull requests.
const (
	ReadPullTool      = "read_pull"
	LinkPullTool      = "link_pull"
	ReplyTool         = "reply_to_pull"
	StartReviewTool   = "start_review"
	ProposeReviewTool = "propose_review"
)

// FeedbackCount is how much feedback there is.
type FeedbackCount struct {
	Threads  int `json:"threads" doc:"Unresolved threads on the diff."`
	Comments int `json:"comments" doc:"Reviews' summaries, and people's comments in the conversation."`
	Checks   int `json:"checks" doc:"Failed checks."`
}

// FeedbackPreview is what addressing a pull request's feedback would do.
type FeedbackPreview struct {
	FeedbackCount
	Pull      string   `json:"pull" doc:"Its address."`
	Outsiders []string `json:"outsiders" nullable:"false" doc:"The authors whom the settings do not trust. With any left, the agent asks before all but reading."`
	Untrusted bool     `json:"untrusted,omitempty" doc:"The branch is someone else's, and the owner has not agreed to run it."`
	Thread    string   `json:"thread,omitempty" doc:"The thread that had its feedback before, and would get this."`
	Project   string   `json:"project,omitempty" doc:"The name of the project that a new thread's worktree would be made from."`
	Agent     Setup    `json:"agent"`
	Obstacle  string   `json:"obstacle,omitempty" doc:"Why it would be refused."`
}

// NewFeedback asks for a pull request's feedback to be addressed.
type NewFeedback struct {
	PullRef
	Agent       Setup    `json:"agent,omitzero" required:"false" doc:"For a new thread, in place of the settings' feedback agent."`
	Note        string   `json:"note,omitempty" maxLength:"20000" doc:"The owner's own words, which follow the prompt from the settings."`
	Trust       []string `json:"trust,omitempty" maxItems:"1000" doc:"Logins whose present comments the owner has read. They do not lower the agent's mode this time."`
	TrustBranch bool     `json:"trustBranch,omitempty" doc:"Let someone else's branch run its scripts and hooks."`
	Key         string   `json:"key,omitempty" maxLength:"150" doc:"The same key twice is one prompt."`
}

// FeedbackStart is feedback that has been handed over.
type FeedbackStart struct {
	Thread
	Prompt    string   `json:"prompt" doc:"The prompt's id."`
	Outsiders []string `json:"outsiders,omitempty" doc:"The authors whose words hold the agent to asking."`
}

// AgentPullQuery chooses among the owner's open pull requests.
type AgentPullQuery struct {
	Role string `json:"role" enum:"mine,requested"`
}

// AgentPullRef names a pull request, as seen from the caller's thread.
type AgentPullRef struct {
	Pull string `json:"pull,omitempty" maxLength:"2000" doc:"URL or number. Default: your thread's"`
}

// FeedbackText is a pull request as an agent reads it.
type FeedbackText struct {
	Text string `json:"text"`
}

// FeedbackAnswer is an agent's reply, its resolving of a thread, or both.
type FeedbackAnswer struct {
	AgentPullRef
	Thread  int64  `json:"thread,omitempty" minimum:"0" doc:"The id of a thread on the diff. Without one, the text goes in the conversation."`
	Text    string `json:"text,omitempty" maxLength:"60000"`
	Resolve bool   `json:"resolve,omitempty"`
	Key     string `json:"key,omitempty" maxLength:"150" doc:"The same key twice is one comment."`
}
