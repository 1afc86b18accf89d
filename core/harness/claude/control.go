package claude

import (
	"github.com/google/uuid"

	"osmia/core/harness"
)

const (
	initializeID = "initialize"
	costID       = "cost"
	// hookSeconds is the longest wait that fits a JavaScript timer. A call must wait
	// for a daemon that is away, rather than go ahead unchecked.
	hookSeconds = 2_000_000
)

func (d *driver) Start(launch harness.Launch) events {
	d.Dir = launch.Folders[0]
	for _, tool := range launch.Tools.Tools {
		d.Own = append(d.Own, "mcp__"+launch.Tools.Name+"__"+tool)
	}
	hook := object{"hookCallbackIds": []string{"gate"}, "timeout": hookSeconds, "onFailure": "block"}
	out := control(initializeID, object{"subtype": "initialize", "hooks": object{"PreToolUse": []object{hook}}})
	// A resumed session may begin with its earlier cost already counted.
	if launch.Session != "" {
		out = append(out, control(costID, object{"subtype": "get_usage", "skip_behaviors": true})...)
	}
	return out
}

func (d *driver) Interrupt() events {
	return control(uuid.NewString(), object{"subtype": "interrupt", "cancel_queued": true})
}

func control(id string, request object) events {
	return events{harness.WriteJSON(object{"type": "control_request", "request_id": id, "request": request})}
}

func respond(response object) events {
	return events{harness.WriteJSON(object{"type": "control_response", "response": response})}
}

func (d *driver) response(m *message) events {
	switch {
	case m.Response.RequestID == costID:
		d.Cost = max(d.Cost, m.Response.Response.Session.Cost)
		return nil
	case m.Response.RequestID != initializeID:
		return nil
	case m.Response.Subtype != "success":
		return events{harness.Unusable{Reason: "Claude Code refused to start (" + m.Response.Error + "); try `claude update`."}}
	default:
		return events{harness.Ready{}}
	}
}

func (d *driver) request(m *message) events {
	switch r := m.Request; r.Subtype {
	case "hook_callback":
		name, _ := r.Input["tool_name"].(string)
		input, _ := r.Input["tool_input"].(object)
		// Its shell keeps the folder that an earlier command moved to.
		if dir, _ := r.Input["cwd"].(string); dir != "" {
			d.Dir = dir
		}
		if d.Hooks == nil {
			d.Hooks = map[string]bool{}
		}
		d.Hooks[m.RequestID] = true
		return events{harness.Request{ID: m.RequestID, Call: d.call(name, input), Preview: true}}
	case "can_use_tool":
		return events{harness.Request{ID: m.RequestID, Call: d.call(r.ToolName, r.Input), Insisted: r.ReasonType == "rule" || r.AskRule != nil}}
	default:
		return respond(object{"subtype": "error", "request_id": m.RequestID, "error": "Osmia does not support " + r.Subtype})
	}
}

func (d *driver) Answer(request string, decision harness.Decision) events {
	answer := object{"behavior": "deny", "message": decision.Reason}
	if d.Hooks[request] {
		delete(d.Hooks, request)
		answer = hookAnswer(decision)
	} else if decision.Verdict == harness.Allow {
		answer = object{"behavior": "allow"}
	}
	return respond(object{"subtype": "success", "request_id": request, "response": answer})
}

// hookAnswer never says allow, which would skip the user's own Claude Code settings.
func hookAnswer(decision harness.Decision) object {
	word := map[harness.Verdict]string{harness.Deny: "deny", harness.Escalate: "ask"}[decision.Verdict]
	if word == "" {
		return object{}
	}
	return object{"hookSpecificOutput": object{"hookEventName": "PreToolUse", "permissionDecision": word, "permissionDecisionReason": decision.Reason}}
}
