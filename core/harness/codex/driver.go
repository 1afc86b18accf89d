package codex

import (
	"cmp"
	"fmt"

	"osmia/core/harness"
	"osmia/core/wire"
)

type driver struct {
	// Launch has no Tools.Env, which holds the conversation's token.
	Launch harness.Launch
	// Awaited counts the answers that the handshake needs before it opens the thread.
	Awaited int
	Ready   bool
	Offer   wire.Offer
	// Skills maps a skill's name to its file.
	Skills map[string]string
	// Barred turns off those of an untrusted folder.
	Barred []object
	// Model and Effort are the user's defaults.
	Model, Effort string
	// Servers names the user's MCP servers, to turn them off, and Server is Osmia's if it then stays on.
	Servers []string
	Server  object
	// Screen is where the bridge awaits the TUI.
	Screen struct{ URL, Token string }

	Thread string
	// Sandbox is the policy that confines commands, as the user has configured it. Confined says whether it is in force.
	Sandbox  object
	Confined bool
	Planning bool
	Goal     goal
	// Reset is when the exhausted usage windows end, in Unix seconds.
	Reset int64
	// Totals holds each thread's running count of tokens.
	Totals map[string]int64

	Turn *turn
	// Calls holds the open tool calls by id, and Asked the open requests by their JSON id.
	Calls map[string]*call
	Asked map[string]asked
	// Agents holds subagents by thread. Early keeps what threads said before they were known as such.
	Agents map[string]*agent
	Early  []string
	// Tasks is the latest count given in a Background.
	Tasks int
}

func (d *driver) Read(line []byte) events {
	m, ok := decode(line)
	if !ok {
		return nil
	}
	agents := len(d.Agents)
	out := append(d.announce(m), d.route(m, line)...)
	if len(d.Agents) > agents || !d.spawning() {
		early := d.Early
		d.Early = nil
		for _, line := range early {
			out = append(out, d.Read([]byte(line))...)
		}
	}
	return out
}

func (d *driver) route(m *message, line []byte) events {
	switch {
	case m.Method == "":
		return d.response(m)
	case d.mayBeNewAgent(cmp.Or(m.Params.Agent, m.Params.ThreadID)):
		d.Early = append(d.Early, string(line))
	case m.ID != nil:
		return d.request(m)
	case m.Params.ThreadID == "" || m.Method == "serverRequest/resolved":
		return d.general(m)
	case m.Params.ThreadID == d.Thread:
		return append(d.notification(m), d.background()...)
	case d.Agents[m.Params.ThreadID] != nil:
		return append(d.fromAgent(m), d.background()...)
	}
	return nil
}

// general reads a notification that needs no thread.
func (d *driver) general(m *message) events {
	switch p := &m.Params; m.Method {
	case methodListening:
		d.Screen.URL, d.Screen.Token = p.URL, p.Token
	case "serverRequest/resolved":
		return d.resolved(string(p.RequestID))
	case "skills/changed":
		if d.Ready && !d.Launch.Job {
			return events{d.listSkills()}
		}
	case "account/rateLimits/updated":
		d.Reset = 0
		for _, w := range []window{p.RateLimits.Primary, p.RateLimits.Secondary} {
			if w.UsedPercent >= 100 {
				d.Reset = max(d.Reset, int64(w.ResetsAt))
			}
		}
	}
	return nil
}

// notification reads news of the conversation's own thread.
func (d *driver) notification(m *message) events {
	switch p := &m.Params; m.Method {
	case "turn/started":
		return d.turnStarted(p.Turn.ID)
	case "turn/completed":
		return d.turnCompleted(p)
	case "turn/plan/updated":
		return events{todos(p)}
	case "thread/tokenUsage/updated":
		used := wire.Context{Used: p.TokenUsage.Last.TotalTokens, Size: p.TokenUsage.ModelContextWindow}
		return append(d.stepEnded(p), harness.Filled{Context: used})
	case "thread/goal/updated", "thread/goal/cleared":
		return d.setGoal(p.Goal)
	case "thread/settings/updated":
		return d.settingsChanged(p)
	case "error":
		if p.WillRetry && d.Turn != nil && !d.Turn.Retried {
			d.Turn.Retried = true
			return events{harness.Notice{Text: fmt.Sprintf("The model's API failed (%s). Codex is trying again.", p.Error.Message)}}
		}
		return nil
	case "warning":
		return events{harness.Notice{Text: p.Message}}
	case "model/rerouted":
		return events{harness.Notice{Text: "Codex moved this turn to " + p.ToModel + "."}}
	default:
		return d.content(m)
	}
}

func todos(p *params) harness.Todos {
	list := make([]wire.Todo, len(p.Plan))
	for i, step := range p.Plan {
		list[i] = wire.Todo{Text: step.Step, State: wire.TodoPending}
		switch step.Status {
		case "inProgress":
			list[i].State = wire.TodoActive
		case "completed":
			list[i].State = wire.TodoDone
		}
	}
	return harness.Todos{List: list}
}

// settingsChanged follows what the owner picks in the TUI. In chat the driver makes every change itself.
func (d *driver) settingsChanged(p *params) events {
	if d.Launch.Screen == "" {
		return nil
	}
	d.Confined = confines(p.ThreadSettings.SandboxPolicy, p.ThreadSettings.ApprovalsReviewer)
	if planning := p.ThreadSettings.CollaborationMode.Mode == "plan"; planning != d.Planning {
		d.Planning = planning
		return events{harness.Planning{On: planning}}
	}
	return nil
}

// confines is false under Codex's automatic reviewer, which lets a command out without asking the gate.
func confines(policy object, reviewer string) bool {
	return reviewer == byUser && (policy["type"] == "workspaceWrite" || policy["type"] == "readOnly")
}

// background reports a change in the number of subagents and commands that go on between turns.
func (d *driver) background() events {
	if d.Turn != nil {
		return nil
	}
	return d.countTasks()
}

func (d *driver) countTasks() events {
	tasks := 0
	for _, c := range d.Calls {
		if c.Thread == d.Thread && c.Started && c.Kind == wire.ToolShell {
			tasks++
		}
	}
	for _, a := range d.Agents {
		if a.Running {
			tasks++
		}
	}
	if tasks == d.Tasks {
		return nil
	}
	d.Tasks = tasks
	return events{harness.Background{Tasks: tasks}}
}
