package claude

import (
	"encoding/json"
	"strings"
)

type object = map[string]any

// message has the fields that Osmia reads from any line of the protocol.
type message struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`
	Session string `json:"session_id"`
	// Parent is set on what a subagent says.
	Parent string `json:"parent_tool_use_id"`

	Event struct {
		Type  string `json:"type"`
		Delta struct {
			Text     string `json:"text"`
			Thinking string `json:"thinking"`
		} `json:"delta"`
	} `json:"event"`

	Message struct {
		Content blocks `json:"content"`
	} `json:"message"`
	Aborted  bool   `json:"aborted"`
	APIError bool   `json:"is_api_error_message"`
	Error    string `json:"error"`

	Command string `json:"command_uuid"`
	State   string `json:"state"`

	RequestID string  `json:"request_id"`
	Request   request `json:"request"`
	Response  struct {
		Subtype   string `json:"subtype"`
		RequestID string `json:"request_id"`
		Error     string `json:"error"`
		Response  struct {
			Session struct {
				Cost float64 `json:"total_cost_usd"`
			} `json:"session"`
		} `json:"response"`
	} `json:"response"`

	Tasks []struct {
		Ambient bool `json:"ambient"`
	} `json:"tasks"`
	Attempt int `json:"attempt"`

	IsError bool     `json:"is_error"`
	Result  string   `json:"result"`
	Errors  []string `json:"errors"`
	Reason  string   `json:"terminal_reason"`
	Cost    float64  `json:"total_cost_usd"`
	Usage   struct {
		Input        int64 `json:"input_tokens"`
		CacheWritten int64 `json:"cache_creation_input_tokens"`
		CacheRead    int64 `json:"cache_read_input_tokens"`
		Output       int64 `json:"output_tokens"`
	} `json:"usage"`
}

type request struct {
	Subtype    string `json:"subtype"`
	ToolName   string `json:"tool_name"`
	Input      object `json:"input"`
	ReasonType string `json:"decision_reason_type"`
	AskRule    object `json:"matched_ask_rule"`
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
