package claude

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"osmia/core/harness"
	"osmia/core/wire"
)

// The ids of the control requests whose responses matter.
const (
	initializeID = "initialize"
	costID       = "cost"
	modelID      = "model"
	sandboxID    = "sandbox"
	serversID    = "servers"
)

// hookSeconds is the longest wait that fits a JavaScript timer. A call must wait
// for a daemon that is away, rather than go ahead unchecked.
const hookSeconds = 2_000_000

func (d *driver) Start(launch harness.Launch) events {
	d.Dir, d.Job, d.Applied.Model = launch.Folders[0], launch.Job, launch.Model
	for _, tool := range launch.Tools.Tools {
		d.Own = append(d.Own, "mcp__"+launch.Tools.Name+"__"+tool)
	}
	if launch.Screen != "" {
		d.Applied, d.Screen = launch.Options, &screen{Show: show(launch)}
		return nil
	}
	hook := object{"hookCallbackIds": []string{"gate"}, "timeout": hookSeconds, "onFailure": "block"}
	out := control(initializeID, object{"subtype": "initialize", "forwardSubagentText": true, "hooks": object{"PreToolUse": []object{hook}}})
	// Safe mode ignores servers on the command line.
	if launch.Reads != "" {
		d.Connecting = true
		out = append(out, control(serversID, object{"subtype": "mcp_set_servers", "servers": servers(launch.Tools)})...)
	}
	// A resumed session brings back its cost and its goal.
	if launch.Session != "" {
		d.Goal = true
		out = append(out, control(costID, object{"subtype": "get_usage", "skip_behaviors": true})...)
	}
	return out
}

func (d *driver) Interrupt() (out events) {
	if d.Held != nil {
		// The change may yet take effect. No model has this name, so the next prompt sets its own.
		d.Held, d.Pending, d.Applied.Model = nil, "", "?"
		return events{harness.Ended{Outcome: wire.TurnStopped}}
	}
	// A background command that merely died would be reported to the model, in a new turn.
	for _, task := range d.Fresh {
		out = append(out, stopTask(task)...)
	}
	d.Stopping = true
	return append(out, tell(object{"subtype": "interrupt", "cancel_queued": true})...)
}

func control(id string, request object) events {
	return events{harness.WriteJSON(object{"type": "control_request", "request_id": id, "request": request})}
}

// tell sends a control request whose response does not matter.
func tell(request object) events { return control(uuid.NewString(), request) }

func (d *driver) response(r response) events {
	failed := r.Subtype != "success"
	switch r.RequestID {
	case costID:
		d.Cost = max(d.Cost, r.Response.Session.Cost)
	case sandboxID:
		d.Confined = r.Response.Enabled && len(r.Response.Excluded) == 0
	case modelID:
		return d.modelSet(failed, r.Error)
	case initializeID:
		if failed {
			return events{harness.Unusable{Reason: "Claude Code refused to start (" + r.Error + "); try `claude update`."}}
		}
		d.Models = d.offeredModels(r.Response.Models)
		if d.Connecting {
			return d.offer(r.Response.Commands)
		}
		return slices.Concat(d.offer(r.Response.Commands), events{harness.Ready{}})
	case serversID:
		if d.Connecting = false; failed || len(r.Response.Added) == 0 || len(r.Response.Errors) > 0 {
			return events{harness.Unusable{Reason: "Claude Code did not take the MCP server through which a reviewer reads (" +
				cmp.Or(r.Error, harness.Fields(r.Response.Errors), "no reason given") + "); if your organisation restricts servers, ask it to allow Osmia's."}}
		}
		return events{harness.Ready{}}
	}
	return nil
}
