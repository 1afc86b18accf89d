package acp

import (
	"cmp"
	"encoding/json"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"osmia/core/harness"
	"osmia/core/wire"
)

// tool is a call as its updates have described it so far.
type tool struct {
	Title     string                 `json:"title"`
	Kind      sdk.ToolKind           `json:"kind"`
	Status    sdk.ToolCallStatus     `json:"status"`
	Locations []sdk.ToolCallLocation `json:"locations"`
	RawInput  any                    `json:"rawInput"`
	Content   []sdk.ToolCallContent  `json:"content"`
}

func (d *driver) confirm() events {
	if !d.Unconfirmed {
		return nil
	}
	d.Unconfirmed = false
	return events{harness.Received{}}
}

// turnTo closes the open text unless more of that kind is coming.
func (d *driver) turnTo(kind wire.Kind) events {
	out := d.confirm()
	if d.Streaming != "" && d.Streaming != kind {
		out = append(out, harness.TextEnded{Key: string(d.Streaming)})
	}
	d.Streaming = kind
	return out
}

func (d *driver) update(params json.RawMessage) events {
	var note struct{ Update json.RawMessage }
	var update struct {
		SessionUpdate string
		Content       struct{ Text string }
	}
	if d.Method != sdk.AgentMethodSessionPrompt || json.Unmarshal(params, &note) != nil {
		return nil
	}
	// A tool's content has another shape, and is read below.
	_ = json.Unmarshal(note.Update, &update)
	kind := wire.KindReply
	switch update.SessionUpdate {
	case "tool_call", "tool_call_update":
		_, out := d.toolUpdate(note.Update)
		return out
	case "agent_thought_chunk":
		kind = wire.KindThinking
	case "agent_message_chunk":
	default:
		return nil
	}
	return append(d.turnTo(kind), harness.Delta{Key: string(kind), Kind: kind, Text: update.Content.Text})
}

func (d *driver) toolUpdate(update json.RawMessage) (harness.Call, events) {
	var named struct {
		ToolCallID string
		tool
	}
	_ = json.Unmarshal(update, &named)
	t := cmp.Or(d.Tools[named.ToolCallID], &tool{})
	d.Tools[named.ToolCallID] = t
	before := t.call()
	t.merge(named.tool)
	call, key := t.call(), "tool:"+named.ToolCallID
	// A result replaces the content, and with it an edit's diff.
	if call.Kind == wire.ToolEdit && t.change() == "" {
		call.Input = cmp.Or(before.Input, call.Input)
	}
	out := append(d.turnTo(""), harness.ToolBegan{Key: key, Call: call})
	if t.Status == sdk.ToolCallStatusCompleted || t.Status == sdk.ToolCallStatusFailed {
		delete(d.Tools, named.ToolCallID)
		out = append(out, harness.ToolEnded{Key: key, Output: t.output(), Failed: t.Status == sdk.ToolCallStatusFailed})
	}
	return call, out
}

func (d *driver) permission(m message) events {
	var request struct {
		Options  []sdk.PermissionOption
		ToolCall json.RawMessage
	}
	if err := json.Unmarshal(m.Params, &request); err != nil {
		return events{write(message{ID: m.ID, Error: sdk.NewInvalidParams(err.Error())})}
	}
	d.Asked[string(m.ID)] = request.Options
	call, out := d.toolUpdate(request.ToolCall)
	return append(out, harness.Request{ID: string(m.ID), Call: call})
}

// merge takes the fields that an update sets.
func (t *tool) merge(update tool) {
	t.Title, t.Kind, t.Status = cmp.Or(update.Title, t.Title), cmp.Or(update.Kind, t.Kind), cmp.Or(update.Status, t.Status)
	if update.Locations != nil {
		t.Locations = update.Locations
	}
	if update.RawInput != nil {
		t.RawInput = update.RawInput
	}
	if update.Content != nil {
		t.Content = update.Content
	}
}

func (t *tool) call() harness.Call {
	input, _ := t.RawInput.(map[string]any)
	c := harness.Call{Kind: wire.ToolOther, Name: string(t.Kind), Summary: t.Title, Input: cmp.Or(t.change(), harness.Fields(input)), Subjects: []string{t.Title}}
	command, _ := input["command"].(string)
	switch paths := t.paths(); {
	case t.Kind == sdk.ToolKindExecute && command != "":
		c.Kind, c.Summary, c.Input, c.Subjects = wire.ToolShell, command, command, []string{command}
	case t.Kind == sdk.ToolKindFetch:
		c.Kind = wire.ToolFetch
	case len(paths) == 0:
	case t.Kind == sdk.ToolKindRead || t.Kind == sdk.ToolKindSearch:
		c.Kind, c.Subjects = wire.ToolRead, paths
	case t.Kind == sdk.ToolKindEdit || t.Kind == sdk.ToolKindDelete || t.Kind == sdk.ToolKindMove:
		c.Kind, c.Subjects = wire.ToolEdit, paths
	}
	return c
}

func (t *tool) paths() (paths []string) {
	for _, location := range t.Locations {
		paths = append(paths, location.Path)
	}
	for _, content := range t.Content {
		if content.Diff != nil {
			paths = append(paths, content.Diff.Path)
		}
	}
	return paths
}

func (t *tool) change() string {
	var out strings.Builder
	for _, content := range t.Content {
		if diff := content.Diff; diff != nil {
			out.WriteString(harness.Change(*cmp.Or(diff.OldText, new(string)), diff.NewText))
		}
	}
	return out.String()
}

func (t *tool) output() string {
	var parts []string
	for _, content := range t.Content {
		if content.Content != nil && content.Content.Content.Text != nil {
			parts = append(parts, content.Content.Content.Text.Text)
		}
	}
	return strings.Join(parts, "\n")
}
