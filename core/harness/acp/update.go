package acp

import (
	"cmp"
	"encoding/json"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"osmia/core/harness"
	"osmia/core/wire"
)

// update is the fields of every kind of session update, but for a tool's and the options.
type update struct {
	SessionUpdate     string
	MessageID         string
	Content           struct{ Text string }
	Entries           []planEntry
	CurrentModeID     string
	Used, Size        int64
	Cost              sdk.Cost
	AvailableCommands []struct {
		Name, Description string
		Input             struct{ Hint string }
	}
}

type planEntry struct{ Content, Status string }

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
	var note struct {
		SessionID sdk.SessionId
		Update    json.RawMessage
	}
	working := d.Method == sdk.AgentMethodSessionPrompt
	if json.Unmarshal(params, &note) != nil || d.Ready && cmp.Or(note.SessionID, d.Session) != d.Session {
		return nil
	}
	// A tool's content has another shape, which toolUpdate reads.
	var u update
	_ = json.Unmarshal(note.Update, &u)
	switch u.SessionUpdate {
	case "available_commands_update":
		d.Commands = []wire.Command{}
		for _, c := range u.AvailableCommands {
			d.Commands = append(d.Commands, wire.Command{Name: strings.TrimPrefix(c.Name, "/"), Description: c.Description, Hint: c.Input.Hint})
		}
		return d.offer()
	case "config_option_update", "current_mode_update":
		return d.optionsChanged(u, note.Update)
	case "usage_update":
		out := events{harness.Filled{Context: wire.Context{Used: u.Used, Size: u.Size}}}
		if u.Cost.Currency == "USD" {
			if working && d.Spent != nil && u.Cost.Amount > *d.Spent {
				out = append(out, harness.Spent{More: wire.Usage{USD: u.Cost.Amount - *d.Spent}})
			}
			d.Spent = &u.Cost.Amount
		}
		return out
	}
	if working {
		return d.work(u, note.Update)
	}
	// This is the replay of a loaded session. The log has it already.
	if strings.HasSuffix(u.SessionUpdate, "_chunk") {
		d.Message = u.MessageID
	}
	return nil
}

func (d *driver) optionsChanged(u update, raw json.RawMessage) events {
	planned := d.planning()
	if d.learn(raw); u.CurrentModeID != "" {
		d.note(setting{mode, u.CurrentModeID})
	}
	if d.Method == sdk.AgentMethodSessionPrompt && d.planning() != planned {
		return append(d.offer(), harness.Planning{On: !planned})
	}
	return d.offer()
}

func (d *driver) work(u update, raw json.RawMessage) (out events) {
	kind := wire.KindReply
	switch u.SessionUpdate {
	case "tool_call", "tool_call_update":
		_, out = d.toolUpdate(raw)
		return out
	case "plan":
		return append(d.confirm(), todos(u.Entries))
	case "agent_thought_chunk":
		kind = wire.KindThinking
	case "agent_message_chunk":
	default:
		return nil
	}
	if u.MessageID != d.Message {
		out, d.Message = d.turnTo(""), u.MessageID
	}
	return append(append(out, d.turnTo(kind)...), harness.Delta{Key: string(kind), Kind: kind, Text: u.Content.Text})
}

func todos(entries []planEntry) harness.Todos {
	var list []wire.Todo
	states := map[string]wire.TodoState{"in_progress": wire.TodoActive, "completed": wire.TodoDone, "cancelled": wire.TodoDone}
	for _, entry := range entries {
		if entry.Content != "" {
			list = append(list, wire.Todo{Text: entry.Content, State: cmp.Or(states[entry.Status], wire.TodoPending)})
		}
	}
	return harness.Todos{List: list}
}
