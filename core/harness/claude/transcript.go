package claude

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

// entry is a line of a session's transcript. Much of it is a message of the protocol, spelled differently.
type entry struct {
	Type        string     `json:"type"`
	Subtype     string     `json:"subtype"`
	UUID        string     `json:"uuid"`
	Session     string     `json:"sessionId"`
	Mode        string     `json:"permissionMode"`
	Content     string     `json:"content"`
	Message     said       `json:"message"`
	ToolResult  toolResult `json:"toolUseResult"`
	Meta        bool       `json:"isMeta"`
	Summary     bool       `json:"isCompactSummary"`
	Aborted     bool       `json:"isAbortedMidStream"`
	APIError    bool       `json:"isApiErrorMessage"`
	Error       string     `json:"error"`
	ErrorParams refusal    `json:"apiErrorParams"`
	Origin      origin     `json:"origin"`
	Compaction  struct {
		Tokens int64 `json:"postTokens"`
	} `json:"compactMetadata"`
	Attachment struct {
		Type      string `json:"type"`
		Prompt    blocks `json:"prompt"`
		Origin    origin `json:"origin"`
		Condition string `json:"condition"`
		Met       bool   `json:"met"`
		Failed    bool   `json:"failed"`
	} `json:"attachment"`
}

type origin struct {
	Kind string `json:"kind"`
}

func (e *entry) message(parent string) *message {
	return &message{
		UUID: e.UUID, Parent: parent, Message: e.Message, ToolResult: e.ToolResult,
		Aborted: e.Aborted, APIError: e.APIError, Error: e.Error, ErrorParams: e.ErrorParams,
	}
}

func (d *driver) entry(e *entry, parent string) (out events) {
	if parent != "" {
		if e.Type == "assistant" {
			return d.assistant(e.message(parent))
		}
		return d.user(e.message(parent))
	}
	// A session cannot be resumed before its first message.
	if s := d.Screen; e.Type == "user" && e.Session != "" && e.Session != s.Session {
		s.Session, d.Anchor, out = e.Session, "", events{harness.Session{ID: e.Session}}
	}
	out = append(out, d.planning(e.Mode)...)
	switch e.Type {
	case "user":
		return append(out, d.entered(e)...)
	case "assistant":
		return append(out, d.replied(e)...)
	case "attachment":
		return append(out, d.attached(e)...)
	case "queue-operation":
		return append(out, d.notified(e.Content)...)
	}
	switch e.Subtype {
	case "turn_duration":
		out = append(out, d.finish(harness.Ended{Outcome: wire.TurnCompleted})...)
	case "compact_boundary":
		out = append(out, d.compacted(e.Compaction.Tokens)...)
	case "local_command":
		out = append(out, d.commanded(e.Content)...)
	}
	return out
}

// entered reads what is written in the user's name: a prompt, a command, a tool's result or a mark.
func (d *driver) entered(e *entry) events {
	s, text := d.Screen, e.Message.Content.text()
	if slices.ContainsFunc(e.Message.Content, func(b block) bool { return b.Type == "tool_result" }) {
		return d.returned(e)
	}
	if e.Meta {
		return nil
	}
	d.Anchor = cmp.Or(e.UUID, d.Anchor)
	switch {
	case e.Summary:
		return nil
	case strings.HasPrefix(text, "<command-") || strings.HasPrefix(text, "<local-command-"):
		return d.commanded(text)
	case strings.HasPrefix(text, "<bash-input>"):
		command := tagged(text, "bash-input")
		s.Shell = e.UUID
		return slices.Concat(d.settle(), d.begin("!"+command), events{harness.ToolBegan{Key: s.Shell, Call: d.call("Bash", object{"command": command})}})
	case strings.HasPrefix(text, "<bash-std"):
		s.Answered = true
		return events{harness.ToolEnded{Key: s.Shell, Output: tagged(text, "bash-stdout") + tagged(text, "bash-stderr")}}
	case e.Origin.Kind == "" && strings.HasPrefix(text, "[Request interrupted by user"):
		return d.finish(harness.Ended{Outcome: wire.TurnStopped})
	case e.Origin.Kind == "" || e.Origin.Kind == "human":
		// A prompt that joins a turn is an attachment instead.
		return slices.Concat(d.settle(), d.begin(text))
	default:
		s.Command = ""
		return nil
	}
}

// returned reads a tool's result.
func (d *driver) returned(e *entry) events {
	out := d.user(e.message(""))
	if task := e.ToolResult.Task; task != "" {
		out = append(out, d.backgrounded(task)...)
	}
	// The transcript gives the new mode only with the next prompt.
	if result := e.Message.Content[0]; result.ToolUse == d.Screen.Switch && !result.IsError {
		out = append(out, d.planning(d.Screen.Mode)...)
	}
	return out
}

func (d *driver) replied(e *entry) (out events) {
	// It closes a transcript that ends in a prompt with a reply of its own, which no model wrote.
	if !e.APIError && e.Message.Model == "<synthetic>" {
		return nil
	}
	if !d.Working {
		out = d.begin("")
	}
	for _, b := range e.Message.Content {
		if b.Name == planTool || b.Name == startPlanTool {
			d.Screen.Switch, d.Screen.Mode = b.ID, permissionMode(b.Name == startPlanTool)
		}
	}
	d.Screen.count(e.Message)
	d.Screen.Answered = e.Message.Stop == "end_turn"
	out = append(out, d.assistant(e.message(""))...)
	if e.APIError {
		out = append(out, d.finish(d.failed(e.Message.Content.text()))...)
	}
	return out
}

func (d *driver) attached(e *entry) events {
	switch a := e.Attachment; {
	case a.Type == "queued_command" && a.Origin.Kind == "human":
		return d.begin(a.Prompt.text())
	case a.Type == "goal_status" && (a.Met || a.Failed):
		return events{harness.Goal{}}
	case a.Type == "goal_status":
		return events{harness.Goal{Text: a.Condition}}
	}
	return nil
}

// commanded reads a slash command or its output. A skill has none, and goes on to the model.
func (d *driver) commanded(text string) events {
	s := d.Screen
	if command := tagged(text, "command-name"); command != "" {
		s.Command = strings.TrimSpace(command + " " + tagged(text, "command-args"))
		if command == "/clear" {
			return d.cleared()
		}
		return nil
	}
	command, printed := s.Command, styles.ReplaceAllString(tagged(text, "local-command-stdout")+tagged(text, "local-command-stderr"), "")
	s.Command = ""
	if command == "" || printed == "" || strings.HasPrefix(command, "/compact") {
		return nil
	}
	return events{harness.Notice{Text: harness.Headline(command+": "+printed, 200)}}
}

// notified reads the note with which a background task reports to the main agent.
func (d *driver) notified(note string) events {
	if !strings.HasPrefix(note, taskNote) {
		return nil
	}
	return d.reported(tagged(note, "tool-use-id"), tagged(note, "status"), cmp.Or(tagged(note, "result"), tagged(note, "summary")))
}

const taskNote = "<task-notification>"

var styles = regexp.MustCompile("\x1b\\[[0-9;]*m")

func tagged(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}
