package codex

import (
	"cmp"

	"osmia/core/harness"
	"osmia/core/wire"
)

// agent is a subagent. The call that spawned it returns at once, but is shown as open while it works.
type agent struct {
	Key     string
	Call    harness.Call
	Spawner string
	// Confined is its spawner's at the time.
	Confined bool
	Running  bool
	Said     string
}

// parent is the key of the call under which a thread's items go.
func (d *driver) parent(thread string) string {
	if a := d.Agents[thread]; a != nil {
		return a.Key
	}
	return ""
}

func (d *driver) confined(thread string) bool {
	if a := d.Agents[thread]; a != nil {
		return a.Confined && d.Confined
	}
	return thread == d.Thread && d.Confined
}

// mayBeNewAgent is true of a strange thread during a spawn: a subagent can speak before Codex has named it.
func (d *driver) mayBeNewAgent(thread string) bool {
	return thread != "" && thread != d.Thread && d.Agents[thread] == nil && d.spawning()
}

func (d *driver) spawning() bool {
	for _, c := range d.Calls {
		if c.Kind == wire.ToolAgent && c.Allowed {
			return true
		}
	}
	return false
}

// spawned ties a subagent's thread to its call.
func (d *driver) spawned(id, thread string) {
	c := d.Calls[id]
	if c == nil || thread == "" || thread == d.Thread {
		return
	}
	delete(d.Calls, id)
	d.Agents[thread] = &agent{Key: id, Call: c.Call, Spawner: c.Thread, Confined: d.confined(c.Thread), Running: true}
}

func (d *driver) fromAgent(m *message) events {
	p := &m.Params
	switch a := d.Agents[p.ThreadID]; m.Method {
	case "turn/started":
		a.Running = true
		return events{harness.ToolBegan{Key: a.Key, Call: a.Call, Parent: d.parent(a.Spawner)}}
	case "turn/completed":
		completed := p.Turn.Status == "completed"
		end := harness.ToolEnded{Key: a.Key, Output: cmp.Or(apiMessage(p.Turn.Error.Message), a.Said), Failed: !completed}
		a.Running, a.Said = false, ""
		return append(append(d.cutShort(p.ThreadID), d.closeCalls(p.ThreadID, completed)...), end)
	case "thread/tokenUsage/updated":
		return d.stepEnded(p)
	default:
		return d.content(m)
	}
}
