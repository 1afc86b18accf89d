package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/google/uuid"

	"osmia/core/harness"
	"osmia/core/wire"
)

type events = []harness.Event

type driver struct {
	// Own is the names that Osmia's tools have in this session.
	Own []string
	Dir string
	// Pending is the uuid of the prompt that Claude Code has yet to begin.
	Pending string
	Working bool
	// SignedOut is set when this turn's request was refused for its credentials.
	SignedOut bool
	// Cost is the session's running total, as of the last turn.
	Cost float64
	// Hooks holds the open requests that are hook calls, which take another answer.
	Hooks map[string]bool
}

func (d *driver) Prompt(in harness.Input) events {
	d.Pending = uuid.NewString()
	return events{harness.WriteJSON(object{"type": "user", "uuid": d.Pending, "message": object{"role": "user", "content": in.Text}})}
}

func (d *driver) Read(line []byte) events {
	var m message
	// A field that has changed its type is skipped, and the others are still read.
	if err := json.Unmarshal(line, &m); err != nil {
		if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); !mistyped {
			return nil
		}
	}
	switch m.Type {
	case "stream_event":
		return delta(&m)
	case "assistant":
		return d.assistant(&m)
	case "user":
		return toolResults(&m)
	case "system":
		return d.system(&m)
	case "command_lifecycle":
		return d.lifecycle(&m)
	case "result":
		return d.result(&m)
	case "control_request":
		return d.request(&m)
	case "control_response":
		return d.response(&m)
	case "control_cancel_request":
		delete(d.Hooks, m.RequestID)
		return events{harness.Withdrawn{ID: m.RequestID}}
	}
	return nil
}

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
	if m.APIError {
		// The result repeats the text as the reason.
		d.SignedOut = m.Error == "authentication_failed"
		return nil
	}
	for _, b := range m.Message.Content {
		switch {
		case b.Type == "tool_use":
			out = append(out, harness.ToolBegan{Key: b.ID, Call: d.call(b.Name, b.Input)})
		case m.Parent != "":
		case b.Type == "text":
			out = append(out, harness.TextEnded{Key: b.Type, Kind: wire.KindReply, Text: b.Text, Partial: m.Aborted})
		case b.Type == "thinking":
			out = append(out, harness.TextEnded{Key: b.Type, Kind: wire.KindThinking, Text: b.Thinking, Partial: m.Aborted})
		}
	}
	return out
}

func toolResults(m *message) (out events) {
	for _, b := range m.Message.Content {
		if b.Type == "tool_result" {
			out = append(out, harness.ToolEnded{Key: b.ToolUse, Output: b.Content.text(), Failed: b.IsError})
		}
	}
	return out
}

func (d *driver) system(m *message) events {
	switch m.Subtype {
	case "init":
		out := events{harness.Session{ID: m.Session}}
		if !d.Working && d.Pending == "" {
			d.Working = true
			out = append(out, harness.Began{})
		}
		return out
	case "background_tasks_changed":
		tasks := 0
		for _, task := range m.Tasks {
			if !task.Ambient {
				tasks++
			}
		}
		return events{harness.Background{Tasks: tasks}}
	case "compact_boundary":
		return events{harness.Notice{Text: "Claude Code compacted its context."}}
	case "api_retry":
		if m.Attempt == 1 {
			return events{harness.Notice{Text: "The model's API failed (" + strings.ReplaceAll(m.Error, "_", " ") + "). Claude Code is trying again."}}
		}
	}
	return nil
}

func (d *driver) lifecycle(m *message) events {
	if d.Pending == "" || m.Command != d.Pending {
		return nil
	}
	switch m.State {
	case "started":
		d.Pending, d.Working = "", true
		return events{harness.Received{}}
	case "cancelled":
		d.Pending = ""
		return events{harness.Ended{Outcome: wire.TurnStopped}}
	}
	return nil
}

func (d *driver) result(m *message) events {
	reason := cmp.Or(m.Result, strings.Join(m.Errors, " "), m.Reason)
	if m.IsError && strings.HasPrefix(reason, "No conversation found with session ID") {
		return events{harness.SessionLost{}}
	}
	// With a prompt pending, this ends a turn that Claude Code began by itself just before.
	if !d.Working {
		return nil
	}
	// The total starts again after /clear.
	if m.Cost < d.Cost {
		d.Cost = 0
	}
	end := harness.Ended{Outcome: wire.TurnCompleted, Usage: &wire.Usage{
		Input:  m.Usage.Input + m.Usage.CacheWritten + m.Usage.CacheRead,
		Cached: m.Usage.CacheRead,
		Output: m.Usage.Output,
		USD:    m.Cost - d.Cost,
	}}
	switch {
	case strings.HasPrefix(m.Reason, "aborted"):
		end.Outcome = wire.TurnStopped
	case m.IsError && d.SignedOut:
		end.Outcome, end.Retire = wire.TurnFailed, true
		end.Reason = "Claude Code is not signed in (" + reason + "); run `" + signIn + "` in a terminal, or correct your API key."
	case m.IsError:
		end.Outcome, end.Reason = wire.TurnFailed, reason
	}
	d.Cost, d.Working, d.SignedOut = m.Cost, false, false
	return events{end}
}
