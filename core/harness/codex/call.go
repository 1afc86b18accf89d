package codex

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

// call is an open tool call. The hook sees it first; Codex's own item follows only if it gets to run.
type call struct {
	harness.Call
	Thread string
	// Allowed is the gate's answer to the hook, and ByOwner says that it came from a card.
	Allowed, ByOwner bool
	Started          bool
	// Hooked is the kind that the gate saw. A shell command can turn out to be a patch.
	Hooked wire.ToolKind
	// Refusal is why it may not leave the sandbox.
	Refusal string
}

func (d *driver) began(id string) events {
	c := d.Calls[id]
	return events{harness.ToolBegan{Key: id, Call: c.Call, Parent: d.parent(c.Thread)}}
}

func (d *driver) callStarted(thread string, it *item) events {
	described, isCall := d.itemCall(it)
	c := d.Calls[it.ID]
	switch {
	case c == nil && !isCall:
		return nil
	case c == nil:
		c = &call{Call: described, Thread: thread}
		d.Calls[it.ID] = c
	case described.Kind == wire.ToolEdit:
		c.Call = described
	}
	c.Started = true
	return d.began(it.ID)
}

func (d *driver) callCompleted(it *item) (out events) {
	c := d.Calls[it.ID]
	if c == nil {
		return nil
	}
	end := harness.ToolEnded{Key: it.ID, Output: it.AggregatedOutput, Failed: it.Status == "failed" || it.Status == "declined"}
	switch it.Type {
	case "commandExecution":
		if end.Output == "" && it.ExitCode > 0 {
			end.Output = fmt.Sprintf("It exited with status %d.", it.ExitCode)
		}
	case "mcpToolCall":
		var parts []string
		for _, part := range it.Result.Content {
			parts = append(parts, cmp.Or(part.Text, "["+part.Type+"]"))
		}
		end.Output = cmp.Or(it.Error.Message, strings.Join(parts, "\n"))
	case "webSearch":
		// The query is known only now.
		c.Call, _ = d.itemCall(it)
		out = d.began(it.ID)
	case "imageGeneration":
		end.Output = it.SavedPath
	}
	end.Output = cmp.Or(c.Refusal, end.Output)
	delete(d.Calls, it.ID)
	return append(out, end)
}

// closeSilent ends the allowed calls that have returned with no item from Codex.
func (d *driver) closeSilent(thread string) (out events) {
	for _, id := range slices.Sorted(maps.Keys(d.Calls)) {
		c := d.Calls[id]
		if c.Thread != thread || !c.Allowed || c.Started && c.Kind != wire.ToolAgent {
			continue
		}
		end := harness.ToolEnded{Key: id, Failed: true, Output: "Codex could not carry this out."}
		switch {
		case c.Sandboxed:
			end.Output = "The sandbox refused this command."
		case c.Kind == wire.ToolOther:
			end = harness.ToolEnded{Key: id}
		}
		delete(d.Calls, id)
		out = append(out, end)
	}
	return out
}

// closeCalls forgets a thread's calls when its turn ends. Only commands outlive a completed turn.
func (d *driver) closeCalls(thread string, completed bool) (out events) {
	if completed {
		out = d.closeSilent(thread)
	}
	maps.DeleteFunc(d.Calls, func(_ string, c *call) bool {
		return c.Thread == thread && (!completed || !c.Started || c.Kind != wire.ToolShell)
	})
	return out
}
