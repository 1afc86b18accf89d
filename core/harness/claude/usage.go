package claude

import (
	"osmia/core/harness"
	"osmia/core/wire"
)

// counted is how much of an agent's latest request to the model has been reported.
type counted struct {
	ID    string
	Usage wire.Usage
}

// count reports a request's tokens as they become known. Its message comes once for each block,
// and its output is final only in the stream's last event, which has no id. The price comes with the result.
func (d *driver) count(parent, id string, used usage) events {
	if !d.Working && parent == "" {
		return nil
	}
	before := d.Counted[parent]
	if id != "" && id != before.ID {
		before = counted{ID: id}
	}
	now := before.Usage.AtLeast(wire.Usage{Input: used.sent(), Cached: used.CacheRead, Output: used.Output})
	d.Counted = with(d.Counted, parent, counted{ID: before.ID, Usage: now})
	more := now.Minus(before.Usage)
	if more == (wire.Usage{}) {
		return nil
	}
	// A result's tokens are the main agent's alone, though its price is for all.
	if parent != "" && d.Working {
		d.Delegated = d.Delegated.Plus(more)
	}
	return events{harness.Spent{More: more}}
}

func (d *driver) streamed(m *message) events {
	switch e := m.Event; e.Type {
	case "message_start":
		return d.count(m.Parent, e.Message.ID, e.Message.Usage)
	case "message_delta":
		return d.count(m.Parent, "", e.Usage)
	default:
		return delta(m)
	}
}
