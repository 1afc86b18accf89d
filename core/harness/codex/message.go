package codex

import (
	"encoding/json"
	"errors"
	"strings"

	"osmia/core/harness"
)

type (
	object = map[string]any
	events = []harness.Event
)

// clientName is what Codex records as the originator of the threads that Osmia starts.
const clientName = "osmia"

// ownID begins the ids of Osmia's requests, which share a connection with the TUI's.
const ownID = "osmia "

// message is a request, a notification or a response.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params params          `json:"params"`
	Result result          `json:"result"`
	Error  failure         `json:"error"`
}

// params has the fields that Osmia reads from any request or notification.
type params struct {
	ThreadID, TurnID, ItemID string
	RequestID                json.RawMessage
	Item                     item
	Delta, Message, ToModel  string
	SummaryIndex             int
	Turn                     struct {
		ID, Status string
		Error      failure
	}
	Error      failure
	WillRetry  bool
	TokenUsage struct {
		Total, Last        tokens
		ModelContextWindow int64
	}
	RateLimits     struct{ Primary, Secondary window }
	Plan           []struct{ Step, Status string }
	Goal           goal
	ThreadSettings struct {
		SandboxPolicy     object
		ApprovalsReviewer string
		CollaborationMode struct{ Mode string }
	}
	approval
	hookCall
	// URL and Token say where the bridge awaits the TUI.
	URL, Token string
}

// approval has the fields of the server's requests.
type approval struct {
	Kind, Command, Cwd, Reason, ServerName string
	NetworkApprovalContext                 struct{ Host string }
	Questions                              []struct {
		ID, Header, Question string
		Options              []struct{ Label, Description string }
	}
	Meta struct {
		Kind   string `json:"codex_approval_kind"`
		Tool   string `json:"tool_name"`
		Params object `json:"tool_params"`
	} `json:"_meta"`
	Mode            string
	RequestedSchema struct{ Properties object }
}

// hookCall is what Codex gives a PreToolUse hook, beside its cwd.
type hookCall struct {
	Session   string `json:"session_id"`
	Agent     string `json:"agent_id"`
	ToolName  string `json:"tool_name"`
	ToolInput object `json:"tool_input"`
	ToolUse   string `json:"tool_use_id"`
}

type item struct {
	Type, ID, ClientID, Status, Text string
	// Content is a prompt's parts, or the strings of raw reasoning.
	Content                        []any
	Summary                        []string
	Command, Cwd, AggregatedOutput string
	ExitCode                       int
	Changes                        []change
	Server, Tool                   string
	Arguments                      object
	Result                         struct{ Content []struct{ Type, Text string } }
	Error                          failure
	Query, SavedPath               string
	Kind, AgentThreadID            string
	ReceiverThreadIDs              []string
}

type change struct {
	Path, Diff string
	Kind       struct {
		Type     string
		MovePath string `json:"move_path"`
	}
}

type (
	tokens  struct{ TotalTokens, InputTokens, CachedInputTokens, OutputTokens int64 }
	window  struct{ UsedPercent, ResetsAt float64 }
	goal    struct{ Objective, Status string }
	failure struct {
		Message string
		// CodexErrorInfo is a word, or an object that holds an HTTP status.
		CodexErrorInfo any `json:",omitempty"`
	}
)

// result has the fields that Osmia reads from any response. The bridge passes on no others.
type result struct {
	Thread struct {
		ID, ParentThreadID string
		Ephemeral          bool
	} `json:",omitzero"`
	Model             string  `json:",omitzero"`
	Sandbox           object  `json:",omitzero"`
	ApprovalsReviewer string  `json:",omitzero"`
	Goal              goal    `json:",omitzero"`
	Data              []entry `json:",omitzero"`
	Config            struct {
		Model   string
		Effort  string              `json:"model_reasoning_effort"`
		Servers map[string]struct{} `json:"mcp_servers"`
	} `json:",omitzero"`
	Account            struct{ Type string } `json:",omitzero"`
	RequiresOpenaiAuth bool                  `json:",omitzero"`
}

// entry is a model, or a folder's hooks or skills.
type entry struct {
	Model, DisplayName, Description string
	IsDefault                       bool
	SupportedReasoningEfforts       []struct{ ReasoningEffort string }
	InputModalities                 []string
	ServiceTiers                    []struct{ ID string }
	Hooks                           []struct {
		Key, TrustStatus string
		Enabled          bool
	}
	Skills []struct {
		Name, Description, Path, Scope string
		Enabled                        bool
	}
}

// decode skips a field that has changed its type, and still reads the others.
func decode(line []byte) (*message, bool) {
	var m message
	return &m, decodeInto(line, &m)
}

func decodeInto(data []byte, into any) bool {
	err := json.Unmarshal(data, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

// ask makes a request whose id says what it was for, so that nothing need be remembered.
func ask(method, about string, arguments object) harness.Write {
	return harness.WriteJSON(object{"id": ownID + method + " " + about, "method": method, "params": arguments})
}

// answers tells which of Osmia's requests m is the response to.
func (m *message) answers() (method, about string, ours bool) {
	var id string
	_ = json.Unmarshal(m.ID, &id)
	if id, ours = strings.CutPrefix(id, ownID); !ours || m.Method != "" {
		return "", "", false
	}
	method, about, _ = strings.Cut(id, " ")
	return method, about, true
}

func initialize(muted []string) harness.Write {
	return ask("initialize", "", object{
		"clientInfo":   object{"name": clientName, "title": "Osmia", "version": "1"},
		"capabilities": object{"experimentalApi": true, "optOutNotificationMethods": muted},
	})
}

func initialized() harness.Write { return harness.WriteJSON(object{"method": "initialized"}) }

func respond(id string, answer object) harness.Write {
	return harness.WriteJSON(object{"id": json.RawMessage(id), "result": answer})
}

// tell adds a note for the model to a thread.
func tell(thread, text string) harness.Write {
	return ask("thread/inject_items", "", object{"threadId": thread, "items": []object{{
		"type": "message", "role": "developer", "content": []object{{"type": "input_text", "text": text}},
	}}})
}
