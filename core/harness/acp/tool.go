package acp

import (
	"cmp"
	"encoding/json"
	"net/url"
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
	// Change is an edit's diff, kept apart because a result replaces the content.
	Change string
}

func (d *driver) toolUpdate(update json.RawMessage) (*tool, events) {
	var named struct {
		ToolCallID string
		tool
	}
	_ = json.Unmarshal(update, &named)
	t := cmp.Or(d.Tools[named.ToolCallID], &tool{})
	d.Tools[named.ToolCallID] = t
	t.merge(named.tool)
	key := "tool:" + named.ToolCallID
	out := append(d.turnTo(""), harness.ToolBegan{Key: key, Call: t.call()})
	if t.Status == sdk.ToolCallStatusCompleted || t.Status == sdk.ToolCallStatusFailed {
		delete(d.Tools, named.ToolCallID)
		out = append(out, harness.ToolEnded{Key: key, Output: t.output(), Failed: t.Status == sdk.ToolCallStatusFailed})
	}
	// Some agents keep their to-dos with a tool, and send no plan.
	var listed struct{ Todos []planEntry }
	if t.Status == sdk.ToolCallStatusCompleted && json.Unmarshal(encode(t.RawInput), &listed) == nil && listed.Todos != nil {
		out = append(out, todos(listed.Todos))
	}
	return t, out
}

func (d *driver) permission(m message) events {
	var request struct {
		Options  []sdk.PermissionOption
		ToolCall json.RawMessage
	}
	if err := json.Unmarshal(m.Params, &request); err != nil {
		return events{write(message{ID: m.ID, Error: sdk.NewInvalidParams(err.Error())})}
	}
	d.Asked[string(m.ID)] = asked{Options: request.Options}
	t, out := d.toolUpdate(request.ToolCall)
	ask := harness.Request{ID: string(m.ID), Call: t.call()}
	if t.Kind == sdk.ToolKindSwitchMode && d.planning() {
		ask.Plan = cmp.Or(t.output(), t.argument("plan"), t.Title)
	}
	return append(out, ask)
}

// merge takes the fields that an update sets.
func (t *tool) merge(update tool) {
	// An agent may ask about a call in vaguer terms, such as leave to use a folder. The call is what to judge.
	if update.Kind == sdk.ToolKindOther && t.Kind != "" {
		if update.Kind = t.Kind; t.call().Kind != wire.ToolOther {
			update = tool{Status: update.Status, Content: update.Content}
		}
	}
	t.Title, t.Kind, t.Status = cmp.Or(update.Title, t.Title), cmp.Or(update.Kind, t.Kind), cmp.Or(update.Status, t.Status)
	if update.Locations != nil {
		t.Locations = update.Locations
	}
	if update.RawInput != nil {
		t.RawInput = update.RawInput
	}
	if update.Content != nil {
		t.Content = update.Content
		t.Change = cmp.Or(t.change(), t.Change)
	}
}

func (t *tool) call() harness.Call {
	input, _ := t.RawInput.(map[string]any)
	c := harness.Call{Kind: wire.ToolOther, Name: string(t.Kind), Summary: t.Title, Input: cmp.Or(t.Change, harness.Fields(input)), Subjects: []string{t.Title}}
	command := t.argument("command")
	switch paths := t.paths(); {
	case t.Kind == sdk.ToolKindExecute && command != "":
		c.Kind, c.Summary, c.Input, c.Subjects = wire.ToolShell, command, command, []string{command}
		c.Dir = cmp.Or(t.argument("cwd"), t.argument("workdir"))
	case t.Kind == sdk.ToolKindFetch:
		c.Kind = wire.ToolFetch
		if address, err := url.Parse(t.argument("url")); err == nil && address.Hostname() != "" {
			c.Subjects = []string{address.Hostname()}
		}
	case len(paths) == 0:
	case t.Kind == sdk.ToolKindRead || t.Kind == sdk.ToolKindSearch:
		c.Kind, c.Subjects = wire.ToolRead, paths
	case t.Kind == sdk.ToolKindEdit || t.Kind == sdk.ToolKindDelete || t.Kind == sdk.ToolKindMove:
		c.Kind, c.Subjects = wire.ToolEdit, paths
	}
	return c
}

func (t *tool) argument(name string) string {
	input, _ := t.RawInput.(map[string]any)
	text, _ := input[name].(string)
	return text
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
			out.WriteString(harness.Change(orZero(diff.OldText), diff.NewText))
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
