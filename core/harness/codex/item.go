package codex

import (
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

const planKey = "plan"

// A thread streams one reply and one thought at a time, so that is key enough.
func textKey(thread string, kind wire.Kind) string { return thread + "/" + string(kind) }

// content reads the items of the conversation's thread or of a subagent's.
func (d *driver) content(m *message) events {
	p := &m.Params
	delta := func(kind wire.Kind, text string) events {
		return events{harness.Delta{Key: textKey(p.ThreadID, kind), Kind: kind, Text: text, Parent: d.parent(p.ThreadID)}}
	}
	switch m.Method {
	case "item/agentMessage/delta":
		return delta(wire.KindReply, p.Delta)
	case "item/reasoning/summaryTextDelta", "item/reasoning/textDelta":
		return delta(wire.KindThinking, p.Delta)
	case "item/reasoning/summaryPartAdded":
		if p.SummaryIndex > 0 {
			return delta(wire.KindThinking, "\n\n")
		}
	case "item/plan/delta":
		return events{harness.Delta{Key: planKey, Kind: wire.KindReply, Text: p.Delta}}
	case "item/started":
		return d.itemStarted(p.ThreadID, &p.Item)
	case "item/completed":
		return d.itemCompleted(p.ThreadID, &p.Item)
	}
	return nil
}

// cutShort closes text that Codex abandoned for a steering prompt or a retry.
func (d *driver) cutShort(thread string) events {
	return events{
		harness.TextEnded{Key: textKey(thread, wire.KindThinking), Partial: true},
		harness.TextEnded{Key: textKey(thread, wire.KindReply), Partial: true},
	}
}

func (d *driver) itemStarted(thread string, it *item) events {
	switch it.Type {
	case "userMessage":
		if thread == d.Thread {
			return d.prompted(it)
		}
		return nil
	case "agentMessage", "reasoning":
		return d.cutShort(thread)
	default:
		return d.callStarted(thread, it)
	}
}

func (d *driver) itemCompleted(thread string, it *item) events {
	ended := func(kind wire.Kind, text string) events {
		return events{harness.TextEnded{Key: textKey(thread, kind), Kind: kind, Text: text, Parent: d.parent(thread)}}
	}
	switch it.Type {
	case "agentMessage":
		if a := d.Agents[thread]; a != nil {
			a.Said = it.Text
		}
		return ended(wire.KindReply, it.Text)
	case "reasoning":
		return ended(wire.KindThinking, strings.Join(it.Summary, "\n\n"))
	case "plan":
		if d.Turn != nil {
			d.Turn.Plan = strings.TrimSpace(it.Text)
		}
	case "contextCompaction":
		if thread == d.Thread {
			return events{harness.Notice{Text: "Codex compacted its context."}}
		}
	case "collabAgentToolCall":
		if it.Tool == "spawnAgent" {
			d.spawned(it.ID, strings.Join(it.ReceiverThreadIDs, ""))
		}
	case "subAgentActivity":
		if it.Kind == "started" {
			d.spawned(it.ID, it.AgentThreadID)
		}
	default:
		return d.callCompleted(it)
	}
	return nil
}

// typed is the text of a prompt, with a mark for each other part.
func typed(it *item) string {
	var parts []string
	for _, part := range it.Content {
		fields, _ := part.(object)
		if text, ok := fields["text"].(string); ok {
			parts = append(parts, text)
		} else if kind, _ := fields["type"].(string); strings.HasSuffix(strings.ToLower(kind), "image") {
			parts = append(parts, "[image]")
		}
	}
	return strings.Join(parts, "\n")
}
