package claude

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"osmia/core/harness"
	"osmia/core/wire"
)

type events = []harness.Event

type driver struct {
	// Own is the names that Osmia's tools have in this session.
	Own    []string
	Dir    string
	Job    bool
	Models []wire.Model
	// Connecting holds until a reviewer has its tools.
	Connecting bool
	// OwnModel is what an empty choice of model means.
	OwnModel string
	// Screen is set when the process is the TUI's bridge.
	Screen *screen

	// Applied is the options in force, and Confined whether every command then runs in the sandbox.
	Applied  harness.Options
	Confined bool
	// FastRefused is the last reason that the owner was given for not getting fast mode.
	FastRefused string

	// Pending is the uuid of the prompt that Claude Code has yet to begin.
	Pending string
	Held    *held
	// Steers maps the uuids of the steering prompts that it has yet to take to Osmia's ids.
	Steers   map[string]string
	Working  bool
	Stopping bool
	// Failure is the kind of API error that this turn met, and Reset the end of its usage limit.
	Failure string
	Reset   int64
	// Proposed is the plan as the model gave it in its latest reply or call.
	Proposed string
	// Goal is set while the session may have one.
	Goal bool

	// Counted has an entry for the main agent and for each subagent's call. Delegated is the subagents' tokens in this turn.
	Counted   map[string]counted
	Delegated wire.Usage
	// Cost is the session's running total, as of the last turn.
	Cost    float64
	Model   string
	Context wire.Context
	Anchor  string
	// Kept lists the messages that outlived the latest compaction, some of which it sends again.
	Kept []string

	// Previews holds the labels of the open requests that are previews, and Forms the input of those that are questions.
	Previews map[string]string
	Forms    map[string]string
	// Escalated is the labels of this turn's calls that the gate made the TUI ask about.
	Escalated []string

	// Tasks is the ids of the background tasks, and Fresh the commands among them begun since the last turn ended.
	Tasks, Fresh []string
	// Detached is the calls whose subagents work on in the background.
	Detached []string
}

// with sets a key of a map that may be nil.
func with[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}

func (d *driver) Read(line []byte) events {
	var m message
	if !decode(line, &m) {
		return nil
	}
	switch m.Type {
	case "stream_event":
		return d.streamed(&m)
	case "assistant":
		return d.assistant(&m)
	case "user":
		return d.user(&m)
	case "system":
		return d.system(&m)
	case "command_lifecycle":
		return d.lifecycle(&m)
	case "conversation_reset":
		return d.cleared()
	case "result":
		return d.result(&m)
	case "control_request":
		return d.request(m.RequestID, m.Request)
	case "control_response":
		return d.response(m.Response)
	case "control_cancel_request":
		d.forget(m.RequestID)
		return events{harness.Withdrawn{ID: m.RequestID}}
	case bridged:
		if m.Subtype == reportModel {
			d.OwnModel = m.Model
		}
		return d.fromBridge(&m)
	}
	return nil
}

func (d *driver) system(m *message) events {
	switch m.Subtype {
	case "init":
		d.Model = m.Model
		out := events{harness.Session{ID: m.Session}}
		if !d.Working && d.Pending == "" {
			d.Working = true
			out = append(out, harness.Began{})
		}
		return out
	case "status":
		return d.planning(m.Mode)
	case "commands_changed":
		return d.offer(m.Commands)
	case "background_tasks_changed", "task_started", "task_notification":
		return d.task(m)
	case "compact_boundary":
		d.Kept = m.Compaction.Kept.UUIDs
		return d.compacted(m.Compaction.Tokens)
	case "informational", "model_refusal_fallback":
		if m.Content != "" && m.Level != "info" && m.Level != "suggestion" {
			return events{harness.Notice{Text: m.Content}}
		}
	case "api_retry":
		if m.Attempt == 1 {
			return events{harness.Notice{Text: "The model's API failed (" + spaced(m.Error) + "). Claude Code is trying again."}}
		}
	}
	return nil
}

func spaced(identifier string) string { return strings.ReplaceAll(identifier, "_", " ") }

func (d *driver) planning(mode string) events {
	if mode == "" || (mode == "plan") == d.Applied.Plan {
		return nil
	}
	d.Applied.Plan = mode == "plan"
	return events{harness.Planning{On: d.Applied.Plan}}
}

func (d *driver) compacted(tokens int64) events {
	d.Context.Used = tokens
	return events{harness.Notice{Text: "Claude Code compacted its context."}, harness.Filled{Context: d.Context}}
}

func (d *driver) cleared() events {
	d.Anchor, d.Goal, d.Context.Used, d.Cost = "", false, 0, 0
	return events{
		harness.Notice{Text: "Claude Code cleared its context, and no longer sees the messages above."},
		harness.Filled{Context: d.Context}, harness.Todos{}, harness.Goal{},
	}
}

func (d *driver) result(m *message) (out events) {
	reason := cmp.Or(m.Result, strings.Join(m.Errors, " "), m.Reason)
	// A fork's anchor is lost with the messages that a compaction drops.
	if m.IsError && (strings.HasPrefix(reason, "No conversation found with session ID") || strings.HasPrefix(reason, "No message found with message.uuid")) {
		return events{harness.SessionLost{}}
	}
	// With a prompt pending, this ends a turn that Claude Code began by itself just before.
	if !d.Working {
		return nil
	}
	end := harness.Ended{Outcome: wire.TurnCompleted}
	switch {
	case strings.HasPrefix(m.Reason, "aborted"):
		end.Outcome = wire.TurnStopped
	case m.IsError:
		end = d.failed(reason)
	case d.Goal && m.LocalCommand == "" && len(d.Tasks) == 0:
		// It reports no end to a goal, but goes on working until there is one.
		d.Goal, out = false, events{harness.Goal{}}
	}
	end.Usage = new(d.Delegated.Plus(wire.Usage{Input: m.Usage.sent(), Cached: m.Usage.CacheRead, Output: m.Usage.Output, USD: max(0, m.Cost-d.Cost)}))
	d.Cost = m.Cost
	if d.Context.Size = cmp.Or(m.ModelUsage[d.Model].Window, d.Context.Size); d.Context.Used > 0 {
		out = append(out, harness.Filled{Context: d.Context})
	}
	return slices.Concat(out, d.slowed(m), d.end(end))
}

// slowed says, once, why a turn did not get the fast mode that it asked for.
func (d *driver) slowed(m *message) events {
	why := cmp.Or(spaced(m.FastRefused), map[string]string{"off": "not with this model or plan", "cooldown": "its limit is reached"}[m.Fast])
	if !d.Applied.Fast || why == "" || why == d.FastRefused {
		return nil
	}
	d.FastRefused = why
	return events{harness.Notice{Text: "Fast mode is not available (" + why + ")."}}
}

func (d *driver) failed(reason string) harness.Ended {
	end := harness.Ended{Outcome: wire.TurnFailed, Reason: reason, Limited: d.Failure == "rate_limit"}
	if d.Reset > 0 {
		end.Reset = time.Unix(d.Reset, 0)
	}
	if d.Failure == "authentication_failed" {
		end.Retire = d.Screen == nil
		end.Reason = "Claude Code is not signed in (" + reason + "); run `" + signIn + "` in a terminal, or correct your API key."
	}
	return end
}

func (d *driver) end(end harness.Ended) events {
	d.Working, d.Stopping, d.Failure, d.Reset = false, false, "", 0
	d.Fresh, d.Escalated, d.Proposed, d.Delegated = nil, nil, "", wire.Usage{}
	if len(d.Detached) == 0 {
		d.Counted = nil
	}
	if d.Anchor == "" {
		return events{end}
	}
	return events{harness.Anchor{ID: d.Anchor}, end}
}
