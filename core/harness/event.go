package harness

import (
	"encoding/json"

	"osmia/core/wire"
)

// Event is something that a driver learned or wants. It is one of the types below.
type Event interface{ event() }

type (
	// Write is a line for the harness's standard input. It is sent exactly once.
	Write struct{ Line []byte }
	// Ready means that the harness can take a prompt.
	Ready struct{}
	// Unusable means that this process cannot serve, and why.
	Unusable struct{ Reason string }
	// Session gives the id to resume with.
	Session struct{ ID string }
	// SessionLost means that the harness no longer has the session that it was asked to resume.
	SessionLost struct{}
	// Received confirms the latest prompt.
	Received struct{}
	// Began reports a turn that nobody prompted.
	Began struct{}
	// Delta adds to the reply or thinking with that key, and opens it if it is new.
	Delta struct {
		Key  string
		Kind wire.Kind
		Text string
	}
	// TextEnded closes a reply or thinking. Text, if set, is the whole of it.
	TextEnded struct {
		Key     string
		Kind    wire.Kind
		Text    string
		Partial bool
	}
	// ToolBegan opens a tool call, or describes an open one better.
	ToolBegan struct {
		Key  string
		Call Call
	}
	// ToolEnded closes a tool call.
	ToolEnded struct {
		Key    string
		Output string
		Failed bool
	}
	// Request asks whether a call may run.
	Request struct {
		ID   string
		Call Call
		// Preview marks a look at the call before the harness applies its own settings.
		Preview bool
		// Insisted marks a question that the user's own harness settings demand.
		Insisted bool
	}
	// Withdrawn means that a Request no longer needs an answer.
	Withdrawn struct{ ID string }
	// Background counts the tasks that go on between turns.
	Background struct{ Tasks int }
	// Notice is something worth a line in the log.
	Notice struct{ Text string }
	// Ended closes the turn.
	Ended struct {
		Outcome wire.Outcome
		Reason  string
		Usage   *wire.Usage
		// Retire asks for a fresh process for the next turn.
		Retire bool
	}
)

// WriteJSON is the Write of one JSON line.
func WriteJSON(message any) Write {
	line, err := json.Marshal(message)
	if err != nil {
		panic(err) // Drivers only send plain data.
	}
	return Write{Line: append(line, '\n')}
}

func (Write) event()       {}
func (Ready) event()       {}
func (Unusable) event()    {}
func (Session) event()     {}
func (SessionLost) event() {}
func (Received) event()    {}
func (Began) event()       {}
func (Delta) event()       {}
func (TextEnded) event()   {}
func (ToolBegan) event()   {}
func (ToolEnded) event()   {}
func (Request) event()     {}
func (Withdrawn) event()   {}
func (Background) event()  {}
func (Notice) event()      {}
func (Ended) event()       {}
