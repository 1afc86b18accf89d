package claude

import (
	"encoding/json"
	"errors"
	"strings"
)

type object = map[string]any

// decode skips a field that has changed its type, and still reads the others.
func decode(data []byte, into any) bool {
	err := json.Unmarshal(data, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

// message has the fields that Osmia reads from any line of the protocol, or of the bridge.
type message struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`
	UUID    string `json:"uuid"`
	Session string `json:"session_id"`
	// Parent is set on what a subagent says.
	Parent string `json:"parent_tool_use_id"`

	Event struct {
		Type  string `json:"type"`
		Delta struct {
			Text     string `json:"text"`
			Thinking string `json:"thinking"`
		} `json:"delta"`
		Message said  `json:"message"`
		Usage   usage `json:"usage"`
	} `json:"event"`

	Message     said       `json:"message"`
	ToolResult  toolResult `json:"tool_use_result"`
	Aborted     bool       `json:"aborted"`
	APIError    bool       `json:"is_api_error_message"`
	Error       string     `json:"error"`
	ErrorParams refusal    `json:"api_error_params"`
	Ran         struct {
		Command string `json:"command"`
	} `json:"local_command_run"`

	Command string `json:"command_uuid"`
	State   string `json:"state"`

	RequestID string   `json:"request_id"`
	Request   request  `json:"request"`
	Response  response `json:"response"`

	Model      string    `json:"model"`
	Mode       string    `json:"permissionMode"`
	Commands   []command `json:"commands"`
	Status     string    `json:"status"`
	Level      string    `json:"level"`
	Content    string    `json:"content"`
	Attempt    int       `json:"attempt"`
	Compaction struct {
		Tokens int64 `json:"post_tokens"`
		Kept   struct {
			UUIDs []string `json:"uuids"`
		} `json:"preserved_messages"`
	} `json:"compact_metadata"`

	Tasks []struct {
		ID      string `json:"task_id"`
		Type    string `json:"task_type"`
		Ambient bool   `json:"ambient"`
	} `json:"tasks"`
	TaskType     string `json:"task_type"`
	ToolUse      string `json:"tool_use_id"`
	Backgrounded bool   `json:"is_backgrounded"`
	Summary      string `json:"summary"`

	IsError      bool     `json:"is_error"`
	Result       string   `json:"result"`
	Errors       []string `json:"errors"`
	Reason       string   `json:"terminal_reason"`
	LocalCommand string   `json:"local_command"`
	Fast         string   `json:"fast_mode_state"`
	FastRefused  string   `json:"fast_mode_disabled_reason"`
	Cost         float64  `json:"total_cost_usd"`
	Usage        usage    `json:"usage"`
	ModelUsage   map[string]struct {
		Window int64 `json:"contextWindow"`
	} `json:"modelUsage"`

	Entry *entry `json:"entry"`
}

// said is a message of the model's API.
type said struct {
	Model   string `json:"model"`
	ID      string `json:"id"`
	Content blocks `json:"content"`
	Stop    string `json:"stop_reason"`
	Usage   usage  `json:"usage"`
}

type usage struct {
	Input        int64 `json:"input_tokens"`
	CacheWritten int64 `json:"cache_creation_input_tokens"`
	CacheRead    int64 `json:"cache_read_input_tokens"`
	Output       int64 `json:"output_tokens"`
}

func (u usage) sent() int64 { return u.Input + u.CacheWritten + u.CacheRead }

// refusal is the detail of an API error. Only a subscription's limit comes with its reset.
type refusal struct {
	Limit struct {
		Resets int64 `json:"resetsAt"`
	} `json:"rate_limit_info"`
}

// toolResult is a tool's own account of its result, beside the text for the model.
type toolResult struct {
	Status string `json:"status"`
	// Report is a subagent's, without the cautions that surround it for the model.
	Report blocks `json:"content"`
	Task   string `json:"backgroundTaskId"`
	Todos  []struct {
		Content string `json:"content"`
		Status  string `json:"status"`
	} `json:"newTodos"`
}

type request struct {
	Subtype    string          `json:"subtype"`
	ToolName   string          `json:"tool_name"`
	Input      json.RawMessage `json:"input"`
	ReasonType string          `json:"decision_reason_type"`
	AskRule    object          `json:"matched_ask_rule"`
}

// hookInput is what Claude Code tells a hook.
type hookInput struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`
	Mode       string `json:"permission_mode"`
	PromptID   string `json:"prompt_id"`
	Prompt     string `json:"prompt"`
	Tool       string `json:"tool_name"`
	Input      object `json:"tool_input"`
	// Suggestions are the rules that would spare the user this question.
	Suggestions []object `json:"permission_suggestions"`
}

type response struct {
	Subtype   string `json:"subtype"`
	RequestID string `json:"request_id"`
	Error     string `json:"error"`
	Response  struct {
		Session struct {
			Cost float64 `json:"total_cost_usd"`
		} `json:"session"`
		Added    []string  `json:"added"`
		Errors   object    `json:"errors"`
		Models   []model   `json:"models"`
		Commands []command `json:"commands"`
		Enabled  bool      `json:"enabled"`
		Excluded []string  `json:"excluded_commands"`
	} `json:"response"`
}

type block struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Thinking string `json:"thinking"`
	ID       string `json:"id"`
	Name     string `json:"name"`
	Input    object `json:"input"`
	ToolUse  string `json:"tool_use_id"`
	Content  blocks `json:"content"`
	IsError  bool   `json:"is_error"`
}

// blocks is content, which the protocol also writes as a bare string.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*b = blocks{{Type: "text"}}
		return json.Unmarshal(data, &(*b)[0].Text)
	}
	// Content of a shape that we do not know must not cost us the rest of the line.
	_ = json.Unmarshal(data, (*[]block)(b))
	return nil
}

func (b blocks) text() string {
	parts := make([]string, len(b))
	for i, part := range b {
		parts[i] = part.Text
		if part.Type != "text" {
			parts[i] = "[" + part.Type + "]"
		}
	}
	return strings.Join(parts, "\n")
}
