package opencode

import (
	"cmp"

	"osmia/core/harness"
	"osmia/core/wire"
)

var textKinds = map[string]wire.Kind{"text": wire.KindReply, "reasoning": wire.KindThinking}

// progress reads an event of the running turn, or of one of its subagents.
func (d *driver) progress(kind string, p *properties) events {
	t, own := d.Turn, p.SessionID == d.Session
	switch {
	case kind == "message.part.delta" && p.Field == "text" && t.Texts[p.PartID].Kind != "":
		return events{harness.Delta{Key: p.PartID, Kind: t.Texts[p.PartID].Kind, Text: p.Delta, Parent: d.Parents[p.SessionID]}}
	case kind == "message.part.updated":
		return d.part(p.SessionID, &p.Part)
	case kind == "message.updated" && p.Info.Role == "assistant":
		t.reply(p.SessionID, p.Info, own)
	case !own:
	case kind == "session.error":
		t.Failure, t.Halting = p.Error, true
	case kind == "session.compacted":
		return events{harness.Notice{Text: "OpenCode compacted its context."}}
	case kind == "todo.updated":
		return events{todos(p)}
	}
	return nil
}

func (t *turn) reply(session string, m info, own bool) {
	if m.Time.Completed == 0 {
		t.Replies[session] = m
	} else if t.Replies[session].ID == m.ID {
		delete(t.Replies, session)
	}
	if own && m.ID > t.Latest {
		// A new message means that OpenCode got over its error, as it does over a full context.
		t.Latest, t.Answered, t.Failure, t.Halting = m.ID, max(t.Answered, m.ParentID), failure{}, false
	}
}

func (d *driver) part(session string, p *part) events {
	t, parent := d.Turn, d.Parents[session]
	reply, replying := t.Replies[session]
	kind := textKinds[p.Type]
	switch {
	// The user's parts come this way too, and old ones as they are pruned.
	case (!replying || p.MessageID != reply.ID) && !t.Tools[p.ID]:
	case p.Type == "tool":
		return d.tool(p, parent)
	case p.Type == "step-finish":
		return d.step(p, reply, parent == "")
	case kind == "" || reply.Summary:
	case p.Time.End == 0:
		t.Texts[p.ID] = text{Kind: kind, Parent: parent}
	default:
		if t.Texts[p.ID].Cut {
			p.Text = ""
		}
		delete(t.Texts, p.ID)
		return events{harness.TextEnded{Key: p.ID, Kind: kind, Text: p.Text, Partial: t.Failure.Name != "", Parent: parent}}
	}
	return nil
}

func (d *driver) tool(p *part, parent string) (out events) {
	t, state := d.Turn, &p.State
	if state.Status == "pending" {
		return t.cut(parent)
	}
	if !t.Tools[p.ID] {
		t.Tools[p.ID] = true
		out = events{harness.ToolBegan{Key: p.ID, Call: d.call(p.Tool, state.Input, d.Folders[0]), Parent: parent}}
	}
	if child := state.Metadata.SessionID; p.Tool == "task" && child != "" {
		d.Parents[child] = p.ID
	}
	if state.Status == "running" {
		return out
	}
	delete(t.Tools, p.ID)
	delete(d.Allowed, p.CallID)
	failed := state.Status == "error" || cmp.Or(string(state.Metadata.Exit), "0") != "0"
	return append(out, harness.ToolEnded{Key: p.ID, Output: cmp.Or(state.Error, state.Output), Failed: failed})
}

// cut closes the text before a tool call, which some providers leave open until after it.
func (t *turn) cut(parent string) (out events) {
	for _, key := range sortedKeys(t.Texts) {
		if open := t.Texts[key]; open.Parent == parent && !open.Cut {
			t.Texts[key] = text{Kind: open.Kind, Parent: parent, Cut: true}
			out = append(out, harness.TextEnded{Key: key, Kind: open.Kind, Parent: parent})
		}
	}
	return out
}

// step counts one request to the model.
func (d *driver) step(p *part, reply info, own bool) events {
	tokens := p.Tokens
	input, output := tokens.Input+tokens.Cache.Read+tokens.Cache.Write, tokens.Output+tokens.Reasoning
	spent := harness.Spent{More: wire.Usage{Input: input, Cached: tokens.Cache.Read, Output: output, USD: p.Cost}}
	d.Turn.Usage = d.Turn.Usage.Plus(spent.More)
	if !own || input+output == 0 {
		return events{spent}
	}
	filled := wire.Context{Used: input + output, Size: d.Sizes[reply.ProviderID+"/"+reply.ModelID]}
	if reply.Summary {
		filled.Used = tokens.Output
	}
	return events{spent, harness.Filled{Context: filled}}
}
