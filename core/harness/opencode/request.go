package opencode

import (
	"cmp"
	"net/url"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

// askedKind is where the answer to a request goes.
type askedKind string

const (
	// heldCall waits in the plugin. The other two are OpenCode's own, and name its routes.
	heldCall      askedKind = "call"
	ownPermission askedKind = "permission"
	ownQuestion   askedKind = "question"
)

type asked struct {
	Kind   askedKind
	CallID string
	Call   harness.Call
	// Questions is how many replies are due.
	Questions int
}

type allowed struct {
	Call    harness.Call
	ByOwner bool
}

const turnOver = "The turn has ended."

// hold puts a call to the gate. It is no Preview, since by default OpenCode would go on to allow everything.
func (d *driver) hold(p *properties) events {
	// An aborted call still runs if it is let go.
	if (!d.Screen || d.follows(p.SessionID)) && (d.Turn == nil || d.Turn.Stopping) {
		return events{harness.WriteJSON(order{ID: p.ID, Reason: turnOver})}
	}
	call := d.call(p.Name, p.Args, cmp.Or(p.Directory, d.Folders[0]))
	d.Asked[p.ID] = asked{Kind: heldCall, CallID: p.Tool.CallID, Call: call}
	return events{harness.Request{ID: p.ID, Call: call}}
}

// permission handles what OpenCode's own rules ask, after the gate has allowed the call.
func (d *driver) permission(p *properties) events {
	d.Asked[p.ID] = asked{Kind: ownPermission}
	passed, known := d.Allowed[p.Tool.CallID]
	// The gate has its own boundary, which knows all of the workspace's folders.
	if known && (passed.ByOwner || passed.Call.Harmless || p.Permission == "external_directory") {
		return d.Answer(p.ID, harness.Decision{Verdict: harness.Allow})
	}
	if d.Screen {
		return events{harness.Attention{Needed: true}}
	}
	call := passed.Call
	if !known {
		subjects := strings.Join(p.Patterns, ", ")
		call = harness.Call{Kind: wire.ToolOther, Name: p.Permission, Subjects: []string{p.Permission}, Summary: p.Permission + ": " + subjects, Input: subjects}
		if p.Permission == "doom_loop" {
			call.Summary = "Repeat the same call to " + subjects + " once more"
		}
	}
	return events{harness.Request{ID: p.ID, Call: call, Insisted: true}}
}

func (d *driver) question(p *properties) events {
	if len(p.Questions) == 0 {
		return post("", "/question/"+url.PathEscape(p.ID)+"/reject", nil)
	}
	d.Asked[p.ID] = asked{Kind: ownQuestion, Questions: len(p.Questions)}
	if d.Screen {
		return events{harness.Attention{Needed: true}}
	}
	request := harness.Request{ID: p.ID}
	for _, q := range p.Questions {
		question := wire.Question{Header: q.Header, Text: q.Question, Multiple: q.Multiple}
		for _, option := range q.Options {
			question.Choices = append(question.Choices, wire.Choice(option))
		}
		request.Questions = append(request.Questions, question)
	}
	return events{request}
}

func (d *driver) Answer(request string, decision harness.Decision) events {
	a, open := d.Asked[request]
	if !open {
		return nil
	}
	delete(d.Asked, request)
	allow, reason := decision.Verdict == harness.Allow, cmp.Or(decision.Reason, "The owner denied this.")
	path := "/" + string(a.Kind) + "/" + url.PathEscape(request)
	switch {
	case a.Kind == heldCall:
		if allow {
			d.Allowed[a.CallID] = allowed{Call: a.Call, ByOwner: decision.ByOwner}
			reason = ""
		}
		return events{harness.WriteJSON(order{ID: request, Allow: allow, Reason: reason})}
	case a.Kind == ownPermission && allow:
		return post("", path+"/reply", object{"reply": "once"})
	case a.Kind == ownPermission:
		return post("", path+"/reply", object{"reply": "reject", "message": reason})
	case allow:
		answers := make([][]string, a.Questions)
		copy(answers, decision.Replies)
		for i := range answers {
			answers[i] = append([]string{}, answers[i]...)
		}
		return post("", path+"/reply", object{"answers": answers})
	default:
		return post("", path+"/reject", nil)
	}
}

// settled notes an answer that did not come from Osmia.
func (d *driver) settled(request string) events {
	if _, open := d.Asked[request]; !open {
		return nil
	}
	delete(d.Asked, request)
	if !d.Screen {
		return events{harness.Withdrawn{ID: request}}
	}
	waiting := false
	for _, a := range d.Asked {
		waiting = waiting || a.Kind != heldCall
	}
	return events{harness.Attention{Needed: waiting}}
}

// withdrawAll refuses what an ended turn left open.
func (d *driver) withdrawAll() (out events) {
	for _, request := range sortedKeys(d.Asked) {
		var over harness.Event = harness.Withdrawn{ID: request}
		if d.Screen && d.Asked[request].Kind != heldCall {
			over = harness.Attention{}
		}
		out = append(append(out, over), d.Answer(request, harness.Decision{Reason: turnOver})...)
	}
	return out
}
