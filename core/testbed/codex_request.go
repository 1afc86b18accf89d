package testbed

import (
	"encoding/json"
	"slices"
	"strings"

	"osmia/core/harness/reader"
)

// responsesRequest is a request to OpenAI's Responses API.
type responsesRequest struct {
	Model     string
	Input     []responsesItem
	Tools     []responsesTool
	Tier      string `json:"service_tier"`
	Reasoning struct{ Effort string }
}

type responsesItem struct {
	Type, Role, Name string
	Content, Output  responsesContent
	// Tools is where newer models are given theirs.
	Tools []responsesTool
}

// responsesTool is a tool, or a namespace of them.
type responsesTool struct {
	Name  string
	Tools []responsesTool
}

type responsesContent []struct {
	Type, Text string
	Encrypted  string `json:"encrypted_content"`
}

// UnmarshalJSON also takes a plain string.
func (c *responsesContent) UnmarshalJSON(data []byte) error {
	type parts responsesContent
	if data[0] != '"' {
		return json.Unmarshal(data, (*parts)(c))
	}
	*c = make(responsesContent, 1)
	return json.Unmarshal(data, &(*c)[0].Text)
}

// codexReminders begin the texts that Codex adds in the user's name.
var codexReminders = []string{
	"<environment_context>", "<turn_aborted>", "<subagent_notification>", "<codex_internal_context", "<skill>",
	"<user_action>", "<user_shell_command>", "<image", "</image>", "# AGENTS.md",
}

func (c responsesContent) blocks() (out Content) {
	for _, part := range c {
		switch {
		case part.Type == "input_image":
			out = append(out, Block{Type: "image"})
		case slices.ContainsFunc(codexReminders, func(tag string) bool { return strings.HasPrefix(part.Text, tag) }):
			out = append(out, Block{Type: "text", Text: "<system-reminder>" + part.Text})
		default:
			out = append(out, Block{Type: "text", Text: part.Text})
		}
	}
	return out
}

func toolNames(tools []responsesTool) (names []tool) {
	for _, t := range tools {
		names = append(append(names, tool{Name: t.Name}), toolNames(t.Tools)...)
	}
	return names
}

func (r responsesRequest) neutral(raw string) Request {
	out := Request{Raw: raw, Model: r.Model, Tools: toolNames(r.Tools), Speed: strings.Replace(r.Tier, "priority", "fast", 1)}
	out.Config.Effort = r.Reasoning.Effort
	add := func(role string, blocks ...Block) {
		out.Messages = append(out.Messages, Message{Role: role, Content: blocks})
	}
	for _, item := range r.Input {
		out.Tools = append(out.Tools, toolNames(item.Tools)...)
		switch {
		case item.Type == "message":
			add(strings.Replace(item.Role, "developer", "system", 1), item.Content.blocks()...)
		case item.Type == "agent_message" && len(item.Content) == 2:
			// A subagent's task.
			add("user", Block{Type: "text", Text: item.Content[1].Encrypted})
		case item.Name == "goal_objective":
			add("user", item.Output.blocks()...)
		case item.Name == "wait_agent" || item.Name == "update_goal":
			// The model makes these calls of its own accord, so they are no step of the script.
		case strings.HasSuffix(item.Type, "_call"):
			add("assistant", Block{Type: "tool_use", Name: item.Name})
		case strings.HasSuffix(item.Type, "_call_output"):
			add("user", Block{Type: "tool_result", Content: item.Output.blocks()})
		}
	}
	// Codex cannot withhold apply_patch, or an exec with nothing to call, from a job.
	if !strings.Contains(raw, reader.Name) && !slices.Contains(out.Tools, tool{Name: "exec_command"}) && !slices.Contains(out.Tools, tool{Name: "request_user_input"}) {
		out.Tools = nil
	}
	return out
}

// pursuesGoal reports whether the latest objective has yet to be marked as met.
func (r responsesRequest) pursuesGoal() bool {
	for _, item := range slices.Backward(r.Input) {
		if item.Name == "goal_objective" || item.Name == "update_goal" {
			return item.Name == "goal_objective"
		}
		if len(Message{Role: item.Role, Content: item.Content.blocks()}.prompts()) > 0 {
			break
		}
	}
	return false
}

// justSpawned returns the result of the latest call, if that call started a subagent.
func (r responsesRequest) justSpawned() (result string, ok bool) {
	for _, item := range slices.Backward(r.Input) {
		switch {
		case len(item.Output) > 0:
			result = item.Output[0].Text
		case strings.HasSuffix(item.Type, "_call"):
			return result, item.Name == "spawn_agent" && json.Valid([]byte(result))
		case len(Message{Role: item.Role, Content: item.Content.blocks()}.prompts()) > 0:
			return "", false
		}
	}
	return "", false
}
