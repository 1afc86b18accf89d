package harness

import (
	"encoding/json"
	"time"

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
		// Parent is the key of the tool call whose subagent this comes from.
		Parent string
	}
	// TextEnded closes a reply or thinking. Text, if set, is the whole of it.
	TextEnded struct {
		Key     string
		Kind    wire.Kind
		Text    string
		Partial bool
		Parent  string
	}
	// ToolBegan opens a tool call, or describes an open one better.
	ToolBegan struct {
		Key    string
		Call   Call
		Parent string
	}
	// ToolEnded closes a tool call.
	ToolEnded struct {
		Key    string
		Output string
		Failed bool
	}
	// Request asks whether a call may run, or puts questions or a plan to the owner.
	Request struct {
		ID   string
		Call Call
		// Preview marks a look at the call before the harness applies its own settings.
		Preview bool
		// Insisted marks a question that the user's own harness settings demand.
		Insisted bool
		// Questions or Plan, if set, is what is asked, instead of Call.
		Questions []wire.Question
		Plan      string
	}
	// Withdrawn means that a Request no longer needs an answer.
	Withdrawn struct{ ID string }
	// Background counts the tasks that go on between turns.
	Background struct{ Tasks int }
	// Notice is something worth a line in the log.
	Notice struct{ Text string }
	// Spent adds to what has been used, as soon as the harness tells. Between turns it is a subagent's.
	Spent struct{ More wire.Usage }
	// Ended closes the turn. Its Usage is the whole turn's, and so includes what Spent has reported.
	Ended struct {
		Outcome wire.Outcome
		Reason  string
		Usage   *wire.Usage
		// Retire asks for a fresh process for the next turn.
		Retire bool
		// Limited marks a turn that failed at a usage limit, and Reset is when that ends, if known.
		Limited bool
		Reset   time.Time
	}
	// Steered confirms a steering prompt. If its turn has ended meanwhile, it begins the next.
	Steered struct{ ID string }
	// Unsteered means that the harness certainly did not take a steering prompt, which goes back in the queue.
	Unsteered struct{ ID string }
	// Anchor names the session's latest point, to fork at. It is due before a turn's Ended.
	Anchor struct{ ID string }
	// Offered lists the models and commands, whole. It is due before Ready, and again when they change.
	Offered struct{ Offer wire.Offer }
	// Filled says how full the context is.
	Filled struct{ Context wire.Context }
	// Todos replaces the to-do list.
	Todos struct{ List []wire.Todo }
	// Goal gives the objective that the harness works towards, or none once it is met or cleared.
	Goal struct{ Text string }
	// Planning reports that the harness has entered or left plan mode by itself.
	Planning struct{ On bool }
	// Show has the TUI run in a terminal, with these variables added.
	Show struct{ Command, Env []string }
	// Typed is a prompt that the owner entered in the TUI. It begins a turn, or joins the running one.
	Typed struct{ Text string }
	// Attention says whether the TUI is waiting for the owner in a dialog of its own.
	Attention struct{ Needed bool }
)

// ForOwner reports whether it asks questions or shows a plan, which the gate does not judge.
func (r Request) ForOwner() bool { return len(r.Questions) > 0 || r.Plan != "" }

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
func (Spent) event()       {}
func (Ended) event()       {}
func (Steered) event()     {}
func (Unsteered) event()   {}
func (Anchor) event()      {}
func (Offered) event()     {}
func (Filled) event()      {}
func (Todos) event()       {}
func (Goal) event()        {}
func (Planning) event()    {}
func (Show) event()        {}
func (Typed) event()       {}
func (Attention) event()   {}
