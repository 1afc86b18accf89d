package codex

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

const (
	methodCommand  = "item/commandExecution/requestApproval"
	methodPatch    = "item/fileChange/requestApproval"
	methodQuestion = "item/tool/requestUserInput"
	methodElicit   = "mcpServer/elicitation/request"
)

// asked is a request that awaits an answer.
type asked struct {
	Method, Thread, Call string
	// Questions is the ids of its questions.
	Questions []string
	// InTUI marks one that only the TUI answers.
	InTUI bool
}

func (d *driver) request(m *message) events {
	id, p := string(m.ID), &m.Params
	a := asked{Method: m.Method, Thread: p.ThreadID, Call: p.ItemID}
	switch {
	case m.Method == methodHook:
		return d.hooked(id, p)
	case m.Method == methodCommand:
		return d.leaveSandbox(id, a, p)
	case m.Method == methodPatch:
		return d.patchOutside(id, a)
	case m.Method == methodElicit && p.Meta.Kind == "mcp_tool_call":
		return d.useServer(id, a, p)
	case d.Launch.Screen != "":
		if m.Method != methodQuestion && m.Method != methodElicit && !strings.HasSuffix(m.Method, "/requestApproval") {
			return nil
		}
		d.Asked[id] = asked{InTUI: true}
		return events{harness.Attention{Needed: true}}
	case m.Method == methodQuestion && len(p.Questions) > 0:
		return d.question(id, a, p)
	case m.Method == methodElicit:
		return d.elicit(id, a, p)
	default:
		return events{harness.WriteJSON(object{"id": json.RawMessage(id), "error": object{"code": -32601, "message": "Osmia does not support " + m.Method}})}
	}
}

func (d *driver) put(a asked, request harness.Request) events {
	d.Asked[request.ID] = a
	return events{request}
}

// hooked puts a call to the gate before Codex does anything about it.
func (d *driver) hooked(id string, p *params) (out events) {
	thread := cmp.Or(p.Agent, p.Session)
	c := d.hookedCall(p.ToolName, p.ToolInput, p.Cwd)
	c.Sandboxed = c.Kind == wire.ToolShell && d.confined(thread)
	if c.Kind != wire.ToolOther || !c.Harmless {
		// A reviewer is a subagent that Codex shows as the thread itself.
		if d.Agents[thread] == nil {
			thread = p.Session
		}
		d.Calls[p.ToolUse] = &call{Call: c, Thread: thread, Hooked: c.Kind}
		out = d.began(p.ToolUse)
	}
	return append(out, d.put(asked{Method: methodHook, Call: p.ToolUse}, harness.Request{ID: id, Call: c})...)
}

// leaveSandbox asks the gate again, about a command that would run unconfined, unless the owner has just allowed it.
func (d *driver) leaveSandbox(id string, a asked, p *params) events {
	c := shellCall(unwrap(p.Command), p.Cwd)
	// This is how Codex words the demand of one of the user's own rules.
	insisted := strings.Contains(p.Reason, "` requires approval")
	switch seen, host := d.Calls[a.Call], p.NetworkApprovalContext.Host; {
	case host != "":
		c = harness.Call{Kind: wire.ToolFetch, Name: "network", Summary: "Connect to " + host, Input: host, Subjects: []string{strings.ToLower(host)}}
	case p.Kind != "" && p.Kind != "command":
		c.Kind, c.Name, c.Subjects = wire.ToolOther, p.Kind, []string{p.Kind}
	case seen != nil && seen.ByOwner && seen.Input == c.Input:
		return events{respond(id, object{"decision": "accept"})}
	case !insisted:
		c.Summary = "Outside the sandbox: " + c.Summary
	}
	return d.put(a, harness.Request{ID: id, Call: c, Insisted: insisted})
}

// patchOutside accepts a patch beyond the sandbox that the gate has allowed as a patch.
func (d *driver) patchOutside(id string, a asked) events {
	switch seen := d.Calls[a.Call]; {
	case seen == nil:
		return events{respond(id, object{"decision": "decline"})}
	case seen.Allowed && seen.Hooked == wire.ToolEdit:
		return events{respond(id, object{"decision": "accept"})}
	default:
		return d.put(a, harness.Request{ID: id, Call: seen.Call})
	}
}

// useServer accepts an MCP call that the gate has allowed. The request does not give the call's id.
func (d *driver) useServer(id string, a asked, p *params) events {
	c := d.mcpCall(p.ServerName, p.Meta.Tool, p.Meta.Params)
	for _, seen := range d.Calls {
		if seen.Allowed && seen.Kind == wire.ToolMCP && seen.Thread == a.Thread && seen.Input == c.Input && strings.HasSuffix(seen.Name, p.Meta.Tool) {
			return events{respond(id, object{"action": "accept", "content": object{}})}
		}
	}
	return d.put(a, harness.Request{ID: id, Call: c})
}

// elicit passes on an MCP server's request for a yes or a no. Its forms and links need the TUI.
func (d *driver) elicit(id string, a asked, p *params) events {
	if p.Mode != "form" || len(p.RequestedSchema.Properties) > 0 {
		return events{respond(id, object{"action": "decline"}), harness.Notice{
			Text: "The MCP server " + p.ServerName + " asked for input that only Codex's terminal can take: " + p.Message,
		}}
	}
	c := d.mcpCall(p.ServerName, "confirm", nil)
	c.Summary, c.Input = p.ServerName+": "+p.Message, p.Message
	return d.put(a, harness.Request{ID: id, Call: c, Insisted: true})
}

func (d *driver) question(id string, a asked, p *params) events {
	request := harness.Request{ID: id}
	for _, q := range p.Questions {
		question := wire.Question{Header: q.Header, Text: q.Question}
		for _, option := range q.Options {
			question.Choices = append(question.Choices, wire.Choice(option))
		}
		a.Questions, request.Questions = append(a.Questions, q.ID), append(request.Questions, question)
	}
	return d.put(a, request)
}

func (d *driver) Answer(id string, decision harness.Decision) events {
	a, open := d.Asked[id]
	if !open {
		return nil
	}
	delete(d.Asked, id)
	allowed, reason := decision.Verdict == harness.Allow, cmp.Or(strings.TrimSpace(decision.Reason), "Osmia denied this.")
	switch {
	case a.Method == methodHook:
		return d.answerHook(id, a.Call, decision, reason)
	case a.Method == methodQuestion:
		answers := object{}
		for i, question := range a.Questions {
			answers[question] = object{"answers": []string{reason}}
			if allowed && i < len(decision.Replies) {
				answers[question] = object{"answers": append([]string{}, decision.Replies[i]...)}
			}
		}
		return events{respond(id, object{"answers": answers})}
	case a.Method == methodElicit && allowed:
		return events{respond(id, object{"action": "accept", "content": object{}})}
	case a.Method == methodElicit:
		return events{explain(a.Thread, reason), respond(id, object{"action": "decline"})}
	case allowed:
		return events{respond(id, object{"decision": "accept"})}
	}
	if c := d.Calls[a.Call]; c != nil {
		c.Refusal = reason
	}
	return events{explain(a.Thread, reason), respond(id, object{"decision": "decline"})}
}

func (d *driver) answerHook(id, key string, decision harness.Decision, reason string) events {
	if decision.Verdict != harness.Allow {
		delete(d.Calls, key)
		return events{respond(id, object{"denial": reason}), harness.ToolEnded{Key: key, Output: reason, Failed: true}}
	}
	if c := d.Calls[key]; c != nil {
		c.Allowed, c.ByOwner = true, decision.ByOwner
	}
	return events{respond(id, object{"allowed": true})}
}

// explain tells the model why, since Codex's own refusals carry no reason.
func explain(thread, reason string) harness.Write {
	return tell(thread, "That call was denied: "+reason)
}

// resolved reads that a request was answered in the TUI, or went with its turn.
func (d *driver) resolved(id string) events {
	a, open := d.Asked[id]
	delete(d.Asked, id)
	switch {
	case !open:
		return nil
	case a.InTUI:
		return events{harness.Attention{Needed: slices.ContainsFunc(slices.Collect(maps.Values(d.Asked)), func(a asked) bool { return a.InTUI })}}
	default:
		return events{harness.Withdrawn{ID: id}}
	}
}
