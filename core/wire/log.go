package wire

import "time"

// Operations on a conversation's log.
var (
	ReadLog    = op[LogQuery, LogPage]("log.read", AgentsToo, "Read a page of the log, oldest first. The default is the last page.")
	ReadOutput = op[OutputQuery, Output]("log.output", AgentsToo, "Read the whole text of an item that holds only a preview.")
)

// Kind is the kind of an item in the log.
type Kind string

// The kinds.
const (
	KindPrompt   Kind = "prompt"
	KindReply    Kind = "reply"
	KindThinking Kind = "thinking"
	KindTool     Kind = "tool"
	// KindApproval records an answered approval. An open one is in the inbox.
	KindApproval Kind = "approval"
	KindSchedule Kind = "schedule"
	KindNotice   Kind = "notice"
	// KindTurn closes a turn. Its text says why, unless the turn completed.
	KindTurn Kind = "turn"
)

// Delivery says whether the harness got a prompt.
type Delivery string

// The values of Delivery.
const (
	Delivered       Delivery = "delivered"
	Undelivered     Delivery = "undelivered"
	DeliveryUnknown Delivery = "unknown"
)

// Item is one entry of a log. A stored item never changes.
type Item struct {
	ID   string    `json:"id" doc:"The same while it streams and once it is stored."`
	Seq  int64     `json:"seq" doc:"Its place in the log, or 0 while it streams."`
	Kind Kind      `json:"kind" enum:"prompt,reply,thinking,tool,approval,schedule,notice,turn"`
	Text string    `json:"text" doc:"For a tool or an approval, a one-line summary."`
	Time time.Time `json:"time"`
	// Prompt is the id of the prompt whose turn this belongs to.
	Prompt string `json:"prompt,omitempty" doc:"The prompt whose turn this belongs to."`
	Detail
}

// Detail holds the fields of an item that depend on its kind.
type Detail struct {
	Origin   Origin   `json:"origin,omitempty" enum:"owner,agent,schedule" doc:"On a prompt."`
	Delivery Delivery `json:"delivery,omitempty" enum:"delivered,undelivered,unknown" doc:"On a prompt and on its turn."`
	Partial  bool     `json:"partial,omitempty" doc:"On a reply, thinking or tool that was cut short."`
	Tool     *Tool    `json:"tool,omitempty"`
	Answer   Answer   `json:"answer,omitempty" enum:"allow,always,deny,dismiss" doc:"On an approval."`
	Schedule string   `json:"schedule,omitempty" doc:"On a schedule: its id."`
	Outcome  Outcome  `json:"outcome,omitempty" enum:"completed,failed,stopped,interrupted" doc:"On a turn."`
	Millis   int64    `json:"millis,omitempty" doc:"On a turn: how long it took."`
	Usage    *Usage   `json:"usage,omitempty"`
}

// ToolKind groups the tools of every harness by what they do.
type ToolKind string

// The kinds of tool.
const (
	ToolRead  ToolKind = "read"
	ToolEdit  ToolKind = "edit"
	ToolShell ToolKind = "shell"
	ToolFetch ToolKind = "fetch"
	ToolMCP   ToolKind = "mcp"
	ToolOther ToolKind = "other"
)

// Tool is a tool call and its result.
type Tool struct {
	Kind   ToolKind `json:"kind" enum:"read,edit,shell,fetch,mcp,other"`
	Name   string   `json:"name"`
	Input  string   `json:"input" doc:"For a person to read: a command, a path, or for an edit its lines marked - and +."`
	Output string   `json:"output"`
	Failed bool     `json:"failed,omitempty"`
	Bytes  int64    `json:"bytes,omitempty" doc:"Set when output is a preview: the size of the whole, which log.output returns."`
}

// Usage is what a turn consumed.
type Usage struct {
	Input  int64   `json:"input" doc:"Tokens, the cached ones included."`
	Cached int64   `json:"cached"`
	Output int64   `json:"output"`
	USD    float64 `json:"usd,omitempty"`
}

// LogQuery chooses a page of a log.
type LogQuery struct {
	Target
	Before int64 `json:"before,omitempty" minimum:"0" doc:"Only items with a lower seq."`
	Limit  int   `json:"limit,omitempty" minimum:"0" maximum:"1000" doc:"The default is 100."`
}

// LogPage is a stretch of a log.
type LogPage struct {
	Conversation string `json:"conversation"`
	Items        []Item `json:"items"`
	More         bool   `json:"more" doc:"There are older items."`
}

// OutputQuery chooses a piece of a tool's output.
type OutputQuery struct {
	Seq    int64 `json:"seq" doc:"The item's seq."`
	Offset int64 `json:"offset,omitempty" minimum:"0"`
}

// Output is up to 1 MiB of a tool's output.
type Output struct {
	Text string `json:"text"`
	Next int64  `json:"next,omitempty" doc:"The offset of the next piece. Absent at the end."`
}
