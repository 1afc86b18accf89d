package opencode

import (
	"cmp"

	"osmia/core/harness"
	"osmia/core/wire"
)

type events = []harness.Event

type driver struct {
	Folders []string
	Screen  bool
	// Own is the names that Osmia's tools have in this session.
	Own []string
	// Gated is set once the plugin has loaded.
	Gated bool

	Session          string
	Model, PlanModel string
	Sizes            map[string]int64
	Servers          []string
	Commands         []string
	Outputs          string
	Planning         bool

	// Turns counts the prompts, which tells a late response from the present turn's.
	Turns int
	Turn  *turn
	// Parents maps a subagent's session to the key of the call that runs it.
	Parents map[string]string
	// Asked holds the open requests, and Allowed what the gate let through, by OpenCode's id of the call.
	Asked   map[string]asked
	Allowed map[string]allowed
}

func newDriver() *driver {
	return &driver{Parents: map[string]string{}, Asked: map[string]asked{}, Allowed: map[string]allowed{}}
}

func (d *driver) Start(launch harness.Launch) events {
	d.Folders, d.Screen, d.Planning = launch.Folders, launch.Screen != "", launch.Plan
	for _, tool := range launch.Tools.Tools {
		d.Own = append(d.Own, launch.Tools.Name+"_"+tool)
	}
	return nil
}

func (d *driver) Read(line []byte) events {
	var m message
	if decode(line, &m) != nil {
		return nil
	}
	p := &m.Properties
	switch m.Type {
	case "osmia.loaded":
		if d.Gated = true; p.Text != "" {
			return events{harness.Unusable{Reason: "OpenCode loaded a plugin from " + p.Text + ", which Osmia cannot leave out; move it to ~/.config/opencode."}}
		}
	case "osmia.opened":
		return d.opened(m.Opened)
	case "osmia.response":
		return d.response(m.Response)
	case "osmia.prompt":
		return d.typed(p)
	case "osmia.call":
		return d.hold(p)
	case "permission.asked":
		return d.permission(p)
	case "question.asked":
		return d.question(p)
	case "permission.replied", "question.replied", "question.rejected":
		return d.settled(p.RequestID)
	case "session.created":
		if p.Info.ParentID != "" {
			d.Parents[p.Info.ID] = ""
		}
	case "session.status":
		return d.status(p, m.At)
	default:
		if d.Turn != nil && d.Turn.Working && d.follows(p.SessionID) {
			return d.progress(m.Type, p)
		}
	}
	return nil
}

// follows reports whether a session is the conversation's, or one of its subagents'.
func (d *driver) follows(session string) bool {
	return session == d.Session || d.Parents[session] != ""
}

func (d *driver) opened(o opened) events {
	switch {
	case o.Lost:
		return events{harness.SessionLost{}}
	case o.Failure != "":
		return events{harness.Unusable{Reason: "OpenCode did not start: " + o.Failure}}
	case !d.Gated:
		return events{harness.Unusable{Reason: "OpenCode did not load Osmia's plugin, so its calls would miss the gate; unset OPENCODE_PURE, or update it with `" + install + "`."}}
	case len(o.Offer.Models) == 0 && !d.Screen:
		return events{harness.Unusable{Reason: "OpenCode is not signed in to any provider; run `" + signIn + "` in a terminal."}}
	}
	d.Session, d.Model, d.PlanModel = o.Session, o.Model, o.PlanModel
	d.Sizes, d.Servers, d.Outputs = o.Sizes, o.Servers, o.Outputs
	for _, command := range o.Offer.Commands {
		d.Commands = append(d.Commands, command.Name)
	}
	out := events{harness.Offered{Offer: o.Offer}}
	if o.Session != "" {
		out = append(out, harness.Session{ID: o.Session})
	}
	out = append(out, harness.Ready{})
	if d.Screen {
		out = append(out, harness.Show{Command: o.Attach, Env: o.AttachEnv})
	}
	return out
}

// typed reports a prompt from the TUI, and follows the owner to another session.
func (d *driver) typed(p *properties) (out events) {
	_, subagent := d.Parents[p.SessionID]
	if !d.Screen || subagent || d.Turn != nil && p.SessionID != d.Session {
		return nil
	}
	if p.SessionID != d.Session {
		d.Session = p.SessionID
		out = append(out, harness.Session{ID: d.Session})
	}
	if planning := p.Agent == planAgent; planning != d.Planning {
		d.Planning = planning
		out = append(out, harness.Planning{On: planning})
	}
	if p.Text == "" {
		return out
	}
	d.join()
	return append(out, harness.Typed{Text: p.Text})
}

func todos(p *properties) harness.Todos {
	states := map[string]wire.TodoState{"in_progress": wire.TodoActive, "completed": wire.TodoDone}
	var list []wire.Todo
	for _, todo := range p.Todos {
		if todo.Status != "cancelled" {
			list = append(list, wire.Todo{Text: todo.Content, State: cmp.Or(states[todo.Status], wire.TodoPending)})
		}
	}
	return harness.Todos{List: list}
}
