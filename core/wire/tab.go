package wire

import "time"

// Operations on a thread's conversations, which the window shows as tabs.
var (
	AddTab   = op[NewTab, Conversation]("tab.add", OwnerOnly, "Add a conversation to a thread.")
	EditTab  = op[TabEdit, Conversation]("tab.edit", OwnerOnly, "Rename a conversation or change its model, effort or modes. They hold from the next turn.")
	CloseTab = op[Target, None]("tab.close", OwnerOnly, "End a conversation's processes and delete its history. A thread's last one cannot be closed.")
	ForkTab  = op[NewFork, Fork]("tab.fork", OwnerOnly, "Copy a conversation as it was before one of its prompts, into a new tab or thread.")
	GetBrief = op[Target, Brief]("tab.brief", OwnerOnly, "Read the brief that waits for the next prompt, or else build one from the log.")
	HandOff  = op[Handoff, Conversation]("tab.handoff", OwnerOnly, "Move a conversation to a fresh session, of its harness or another. The brief goes with the next prompt.")
	ShowView = op[ViewChange, Conversation]("tab.view", OwnerOnly, "Switch between the chat and the harness's own TUI, and return once that is there.")
	RetryTab = op[Target, Conversation]("tab.retry", OwnerOnly, "End a wait: try before the quota resets, or start a terminal program again.")
)

// View is who has the keyboard: Osmia's chat, or the harness's own TUI.
type View string

// The views.
const (
	ViewChat     View = "chat"
	ViewTerminal View = "terminal"
)

// Conversation is one tab of a thread: one harness, one log, one queue.
type Conversation struct {
	ID          string `json:"id"`
	Title       string `json:"title,omitempty" doc:"Absent until its first prompt."`
	Harness     string `json:"harness"`
	Model       string `json:"model,omitempty"`
	Effort      string `json:"effort,omitempty"`
	Plan        bool   `json:"plan,omitempty"`
	Fast        bool   `json:"fast,omitempty"`
	Permissions Mode   `json:"permissions" enum:"ask,edits,full"`
	State       State  `json:"state" enum:"idle,working,needs-you,waiting,failed"`
	Running     bool   `json:"running,omitempty" doc:"A turn is under way."`
	Wait        *Wait  `json:"wait,omitempty" doc:"Why prompts are not being sent."`
	Parked      bool   `json:"parked" doc:"No harness process is running. The next prompt resumes it."`
	View        View   `json:"view" enum:"chat,terminal"`
	Terminal    string `json:"terminal,omitempty" doc:"The terminal that runs its TUI."`
	Briefed     bool   `json:"briefed,omitempty" doc:"A brief will go with the next prompt."`
	Progress
}

// Progress is what a harness last said about the session as a whole.
type Progress struct {
	Context *Context `json:"context,omitempty"`
	Todos   []Todo   `json:"todos,omitempty"`
	Goal    string   `json:"goal,omitempty" doc:"The objective that it works towards."`
}

// Context is how full the model's context is, in tokens.
type Context struct {
	Used int64 `json:"used"`
	Size int64 `json:"size" doc:"0 when unknown."`
}

// TodoState is how far a to-do has come.
type TodoState string

// The states of a to-do.
const (
	TodoPending TodoState = "pending"
	TodoActive  TodoState = "active"
	TodoDone    TodoState = "done"
)

// Todo is one line of an agent's to-do list.
type Todo struct {
	Text  string    `json:"text"`
	State TodoState `json:"state" enum:"pending,active,done"`
}

// Obstacle is what a conversation waits for.
type Obstacle string

// The obstacles.
const (
	// ForQuota ends by itself at the reset.
	ForQuota Obstacle = "quota"
	// ForTerminal ends when the owner leaves the TUI.
	ForTerminal Obstacle = "terminal"
	// ForRestart ends when the owner starts a terminal program that has exited.
	ForRestart Obstacle = "restart"
	// ForSetup ends when the worktree's setup succeeds, or the owner skips it.
	ForSetup Obstacle = "setup"
	// ForBudget ends when the owner raises the limit or, but for a thread's, at midnight.
	ForBudget Obstacle = "budget"
	// ForSlot ends when fewer agents run than the cap allows.
	ForSlot Obstacle = "slot"
)

// Wait says what holds a conversation's queue, and until when.
type Wait struct {
	For    Obstacle   `json:"for" enum:"quota,terminal,restart,setup,budget,slot"`
	Until  *time.Time `json:"until,omitempty"`
	Budget *Account   `json:"budget,omitempty" doc:"The budget that it waits for."`
	Reason string     `json:"reason,omitempty" doc:"With a budget: a sentence on which limit was reached."`
}

// Setup is how a new conversation begins. What is left out comes from the settings or the harness.
type Setup struct {
	Harness     string `json:"harness,omitempty"`
	Model       string `json:"model,omitempty" maxLength:"200"`
	Effort      string `json:"effort,omitempty" maxLength:"50"`
	Plan        bool   `json:"plan,omitempty"`
	Permissions Mode   `json:"permissions,omitempty" enum:"ask,edits,full"`
}

// NewTab describes a conversation to add.
type NewTab struct {
	ThreadRef
	Setup
	Title string `json:"title,omitempty" maxLength:"200"`
	Key   string `json:"key,omitempty" maxLength:"200" doc:"The same key twice is one conversation."`
}

// TabEdit changes the fields that it sets. An empty model or effort is the harness's default.
type TabEdit struct {
	Target
	Title  string  `json:"title,omitempty" maxLength:"200"`
	Model  *string `json:"model,omitempty" maxLength:"200"`
	Effort *string `json:"effort,omitempty" maxLength:"50"`
	Plan   *bool   `json:"plan,omitempty"`
	Fast   *bool   `json:"fast,omitempty"`
}

// NewFork says where to fork a conversation.
type NewFork struct {
	Target
	Before    string `json:"before,omitempty" doc:"A prompt's id. The default is to copy everything."`
	NewThread bool   `json:"newThread,omitempty" doc:"Make a thread in the same folders, instead of a tab."`
	Worktree  bool   `json:"worktree,omitempty" doc:"Make a thread in a new worktree, which starts with the same commit and uncommitted files."`
	Key       string `json:"key,omitempty" maxLength:"200"`
}

// Fork is a new conversation.
type Fork struct {
	Thread       Thread `json:"thread"`
	Conversation string `json:"conversation"`
	Text         string `json:"text,omitempty" doc:"The prompt that it was forked before, to edit and send."`
}

// Brief tells a fresh session what has happened so far.
type Brief struct {
	Text string `json:"text"`
}

// Handoff moves a conversation to a fresh session.
type Handoff struct {
	Target
	Harness string  `json:"harness,omitempty" doc:"The default is the same one."`
	Model   string  `json:"model,omitempty" maxLength:"200"`
	Brief   *string `json:"brief,omitempty" doc:"The default is what tab.brief returns."`
}

// ViewChange chooses a view.
type ViewChange struct {
	Target
	View View `json:"view" enum:"chat,terminal"`
}
