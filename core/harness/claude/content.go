package claude

import (
	"cmp"
	"slices"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

// Blocks stream one at a time, each followed by its whole, so the kind is key enough.
func delta(m *message) events {
	switch d := m.Event.Delta; {
	case m.Parent != "":
		return nil
	case d.Text != "":
		return events{harness.Delta{Key: "text", Kind: wire.KindReply, Text: d.Text}}
	case d.Thinking != "":
		return events{harness.Delta{Key: "thinking", Kind: wire.KindThinking, Text: d.Thinking}}
	case m.Event.Type == "content_block_start":
		// A block still open belongs to a request that broke off and is being made again.
		return events{harness.TextEnded{Key: "text", Partial: true}, harness.TextEnded{Key: "thinking", Partial: true}}
	}
	return nil
}

func (d *driver) assistant(m *message) (out events) {
	if slices.Contains(d.Kept, m.UUID) {
		return nil
	}
	if m.Parent == "" {
		out = d.progress(m)
	}
	if m.Message.ID != "" {
		out = append(out, d.count(m.Parent, m.Message.ID, m.Message.Usage)...)
	}
	if m.APIError {
		// The end of the turn, or of the subagent's call, gives the text as its reason.
		return out
	}
	for _, b := range m.Message.Content {
		text := harness.TextEnded{Key: b.Type + m.Parent, Partial: m.Aborted, Parent: m.Parent}
		switch b.Type {
		case "tool_use":
			out = append(out, harness.ToolBegan{Key: b.ID, Call: d.call(b.Name, b.Input), Parent: m.Parent})
		case "text":
			text.Kind, text.Text = wire.KindReply, b.Text
			out = append(out, text)
		case "thinking":
			text.Kind, text.Text = wire.KindThinking, b.Thinking
			out = append(out, text)
		}
	}
	return out
}

// progress takes what a message of the main agent says about the session.
func (d *driver) progress(m *message) (out events) {
	d.Anchor = cmp.Or(m.UUID, d.Anchor)
	if m.APIError {
		d.Failure, d.Reset = m.Error, m.ErrorParams.Limit.Resets
	}
	for _, b := range m.Message.Content {
		if plan, _ := b.Input["plan"].(string); d.Applied.Plan {
			d.Proposed = cmp.Or(plan, b.Text, d.Proposed)
		}
	}
	if m.Ran.Command == "goal" {
		out = d.goalCommand(m.Message.Content.text())
	}
	if used := m.Message.Usage; used.sent() > 0 {
		// The size comes with the first result.
		if d.Context.Used = used.sent() + used.Output; d.Context.Size > 0 {
			out = append(out, harness.Filled{Context: d.Context})
		}
	}
	return out
}

// goalCommand reads what /goal printed.
func (d *driver) goalCommand(printed string) events {
	goal, set := strings.CutPrefix(printed, "Goal set: ")
	switch {
	case set:
		d.Goal = true
		return events{harness.Goal{Text: goal}}
	case strings.HasPrefix(printed, "Goal cleared") || strings.HasPrefix(printed, "No goal set"):
		d.Goal = false
		return events{harness.Goal{}}
	}
	return nil
}

func (d *driver) user(m *message) (out events) {
	if m.Parent == "" {
		d.Anchor = cmp.Or(m.UUID, d.Anchor)
	}
	result := m.ToolResult
	for _, b := range m.Message.Content {
		if b.Type != "tool_result" {
			continue
		}
		switch {
		case result.Status == "async_launched" || slices.Contains(d.Detached, b.ToolUse):
			d.detach(b.ToolUse)
		case result.Status == "completed" && len(result.Report) > 0:
			out = append(out, harness.ToolEnded{Key: b.ToolUse, Output: result.Report.text(), Failed: b.IsError})
		default:
			out = append(out, harness.ToolEnded{Key: b.ToolUse, Output: b.Content.text(), Failed: b.IsError})
		}
	}
	if m.Parent == "" && result.Todos != nil {
		var list []wire.Todo
		states := map[string]wire.TodoState{"in_progress": wire.TodoActive, "completed": wire.TodoDone}
		for _, todo := range result.Todos {
			list = append(list, wire.Todo{Text: todo.Content, State: cmp.Or(states[todo.Status], wire.TodoPending)})
		}
		out = append(out, harness.Todos{List: list})
	}
	return out
}
