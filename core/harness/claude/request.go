package claude

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

// The hooks that carry a tool call. The second is the TUI's way of asking.
const (
	beforeCall = "PreToolUse"
	beforeAsk  = "PermissionRequest"
)

type questionInput struct {
	Questions []struct {
		Text     string        `json:"question"`
		Header   string        `json:"header"`
		Multiple bool          `json:"multiSelect"`
		Choices  []wire.Choice `json:"options"`
	} `json:"questions"`
}

func (d *driver) request(id string, r request) events {
	switch r.Subtype {
	case "hook_callback":
		var hook hookInput
		decode(r.Input, &hook)
		return d.hook(id, hook)
	case "can_use_tool":
		return events{d.permission(id, r)}
	default:
		return respond(object{"subtype": "error", "request_id": id, "error": "Osmia does not support " + r.Subtype})
	}
}

func (d *driver) hook(id string, hook hookInput) events {
	// Its shell keeps the folder that an earlier command moved to.
	d.Dir = cmp.Or(hook.Dir, d.Dir)
	switch {
	case hook.Event != beforeAsk:
		call := d.preview(hook)
		d.Previews = with(d.Previews, id, label(call))
		return events{harness.Request{ID: id, Call: call, Preview: true}}
	case hook.Tool == askTool || hook.Tool == planTool:
		// The owner is at the TUI, which has its own dialogs for these.
		return d.Answer(id, harness.Decision{Verdict: harness.Pass})
	default:
		// It does not say why it asks, but offers no rule against an ask rule, nor against the gate.
		call := d.call(hook.Tool, hook.Input)
		return events{harness.Request{ID: id, Call: call, Insisted: hook.Suggestions == nil && !slices.Contains(d.Escalated, label(call))}}
	}
}

// label tells a turn's calls apart, as the TUI's question about one has no id.
func label(call harness.Call) string { return harness.Headline(call.Summary, 200) }

func (d *driver) permission(id string, r request) harness.Request {
	var input object
	decode(r.Input, &input)
	asked := harness.Request{ID: id, Call: d.call(r.ToolName, input), Insisted: r.ReasonType == "rule" || r.AskRule != nil}
	switch r.ToolName {
	case askTool:
		var form questionInput
		decode(r.Input, &form)
		for _, q := range form.Questions {
			asked.Questions = append(asked.Questions, wire.Question{Header: q.Header, Text: q.Text, Choices: q.Choices, Multiple: q.Multiple})
		}
		d.Forms = with(d.Forms, id, string(r.Input))
	case planTool:
		// The input has the plan only if the model wrote it to its plan file.
		plan, _ := input["plan"].(string)
		asked.Plan = cmp.Or(plan, d.Proposed, "Claude Code asks to leave plan mode, and has written no plan.")
		d.Proposed = ""
	}
	return asked
}

func (d *driver) Answer(request string, decision harness.Decision) events {
	answer := object{"behavior": "deny", "message": decision.Reason}
	if decision.Verdict == harness.Allow {
		answer = object{"behavior": "allow"}
		if form, found := d.Forms[request]; found {
			answer["updatedInput"] = filledIn([]byte(form), decision.Replies)
		}
	}
	switch call, preview := d.Previews[request]; {
	case preview || decision.Verdict == harness.Pass:
		answer = previewAnswer(decision)
		if decision.Verdict == harness.Escalate && d.Screen != nil {
			d.Escalated = append(d.Escalated, call)
		}
	case d.Screen != nil:
		answer = object{"hookSpecificOutput": object{"hookEventName": beforeAsk, "decision": answer}}
	}
	d.forget(request)
	return respond(object{"subtype": "success", "request_id": request, "response": answer})
}

func (d *driver) forget(request string) {
	delete(d.Previews, request)
	delete(d.Forms, request)
}

func filledIn(form json.RawMessage, replies [][]string) object {
	var asked questionInput
	var input object
	decode(form, &asked)
	decode(form, &input)
	answers := object{}
	for i, q := range asked.Questions[:min(len(asked.Questions), len(replies))] {
		answers[q.Text] = strings.Join(replies[i], ", ")
	}
	return with(input, "answers", any(answers))
}

// previewAnswer never says allow, which would skip the user's own Claude Code settings.
func previewAnswer(decision harness.Decision) object {
	word := map[harness.Verdict]string{harness.Deny: "deny", harness.Escalate: "ask"}[decision.Verdict]
	if word == "" {
		return object{}
	}
	return object{"hookSpecificOutput": object{"hookEventName": beforeCall, "permissionDecision": word, "permissionDecisionReason": decision.Reason}}
}

func respond(response object) events {
	return events{harness.WriteJSON(object{"type": "control_response", "response": response})}
}
