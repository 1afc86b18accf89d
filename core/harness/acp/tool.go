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

// tool is a call as its updates have described it so far. The SDK's types would not
// come back from the driver's state as they went in.
type tool struct {
	Title, Kind, Status string
	Locations           []struct{ Path string }
	RawInput            any
	Content             []struct {
		Type, Path, OldText, NewText string
		Content                      struct{ Text string }
	}
	// Diff is kept apart because a result replaces the content.
	Diff string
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
	if t.Status == "completed" || t.Status == "failed" {
		delete(d.Tools, named.ToolCallID)
		out = append(out, harness.ToolEnded{Key: key, Output: t.output(), Failed: t.Status == "failed"})
	}
	// Some agents keep their to-dos with a tool, and send no plan.
	var listed struct{ Todos []planEntry }
	if t.Status == "completed" && json.Unmarshal(encode(t.RawInput), &listed) == nil && listed.Todos != nil {
		out = append(out, todos(listed.Todos))
	}
	return t, out
}

func (d *driver) permission(m message) events {
	var request struct {
		Options  []permissionOption
		ToolCall json.RawMessage
	}
	if err := json.Unmarshal(m.Params, &request); err != nil {
		return events{write(message{ID: m.ID, Error: sdk.NewInvalidParams(err.Error())})}
	}
	d.Asked[string(m.ID)] = asked{Options: request.Options}
	t, out := d.toolUpdate(request.ToolCall)
	ask := harness.Request{ID: string(m.ID), Call: t.call()}
	if t.Kind == "switch_mode" && d.planning() {
		ask.Plan = cmp.Or(t.output(), t.argument("plan"), t.Title)
	}
	return append(out, ask)
}

// merge takes the fields that an update sets.
func (t *tool) merge(update tool) {
	// An agent may ask about a call in vaguer terms, such as leave to use a folder. The call is what to judge.
	if update.Kind == "other" && t.Kind != "" {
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
		t.Diff = cmp.Or(t.change(), t.Diff)
	}
}

func (t *tool) call() harness.Call {
	input, _ := t.RawInput.(map[string]any)
	c := harness.Call{Kind: wire.ToolOther, Name: cmp.Or(t.Kind, "other"), Summary: t.Title, Input: cmp.Or(t.Diff, harness.Fields(input)), Subjects: []string{t.Title}}
	command := t.argument("command")
	switch paths := t.paths(); {
	case t.Kind == "execute" && command != "":
		c.Kind, c.Summary, c.Input, c.Subjects = wire.ToolShell, command, command, []string{command}
		c.Dir = cmp.Or(t.argument("cwd"), t.argument("workdir"))
	case t.Kind == "fetch":
		c.Kind = wire.ToolFetch
		if address, err := url.Parse(t.argument("url")); err == nil && address.Hostname() != "" {
			c.Subjects = []string{address.Hostname()}
		}
	case len(paths) == 0:
	case t.Kind == "read" || t.Kind == "search":
		c.Kind, c.Subjects = wire.ToolRead, paths
	case t.Kind == "edit" || t.Kind == "delete" || t.Kind == "move":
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
		if content.Type == "diff" {
			paths = append(paths, content.Path)
		}
	}
	return paths
}

func (t *tool) change() string {
	var out strings.Builder
	for _, content := range t.Content {
		if content.Type == "diff" {
			out.WriteString(harness.Change(content.OldText, content.NewText))
		}
	}
	return out.String()
}

func (t *tool) output() string {
	var parts []string
	for _, content := range t.Content {
		if content.Content.Text != "" {
			parts = append(parts, content.Content.Text)
		}
	}
	return strings.Join(parts, "\n")
}
