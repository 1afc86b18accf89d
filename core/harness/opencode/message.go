package opencode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

type object = map[string]any

// message is a line from the bridge: one of OpenCode's events, or with a type "osmia.…" the plugin's or its own.
type message struct {
	Type string
	// At is when the plugin wrote it, in Unix milliseconds.
	At         int64
	Properties properties
	Opened     opened
	Response   response
}

// response is the outcome of an order. Made is the id of the session or message that it made.
type response struct{ Order, Made, Failure string }

type properties struct {
	ID, SessionID, RequestID string
	PartID, Field, Delta     string
	Info                     info
	Part                     part
	Status                   status
	Error                    failure
	Todos                    []struct{ Content, Status string }
	Questions                []struct {
		Question, Header string
		Multiple         bool
		Options          []struct{ Label, Description string }
	}
	Permission string
	Patterns   []string
	Tool       struct{ CallID string }

	// These come from the plugin's hooks.
	Name, Directory, Agent, Text string
	Args                         object
}

// info describes a message or a session.
type info struct {
	ID, Role, ParentID  string
	ProviderID, ModelID string
	Summary             bool
	Time                struct{ Completed int64 }
}

type part struct {
	ID, MessageID, Type string
	Text, Tool, CallID  string
	Time                struct{ End int64 }
	State               struct {
		Status, Output, Error string
		Input                 object
		Time                  struct{ Start int64 }
		Metadata              struct {
			SessionID string
			// Exit is null for a command that was stopped or timed out.
			Exit json.RawMessage
		}
	}
	Cost   float64
	Tokens struct {
		Input, Output, Reasoning int64
		Cache                    struct{ Read, Write int64 }
	}
}

type status struct {
	Type, Message string
	Attempt       int
	// Next is the time of the next attempt, in Unix milliseconds.
	Next   int64
	Action struct{ Reason string }
}

type failure struct {
	Name string
	Data struct {
		Message, Path string
		StatusCode    int
		// Issues are the faults in a configuration.
		Issues []struct {
			Message string
			Path    []any
		}
	}
}

// String leaves out the stack trace that some failures come with.
func (f failure) String() string {
	text, _, _ := strings.Cut(cmp.Or(f.Data.Message, f.Name), "\n    at ")
	for _, issue := range f.Data.Issues {
		text += fmt.Sprintf("; %s at %v", issue.Message, issue.Path)
	}
	if f.Data.Path != "" {
		return f.Data.Path + ": " + strings.TrimSpace(text)
	}
	return text
}

func splitModel(id string) (provider, model string) {
	provider, model, _ = strings.Cut(id, "/")
	return provider, model
}
