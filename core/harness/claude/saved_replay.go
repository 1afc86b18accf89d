package claude

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"osmia/core/harness"
	"osmia/core/wire"
)

// surveyShare is the part of a replay's time that goes to reading the tree.
const surveyShare = 0.25

// replayer feeds a saved transcript to the driver that follows the TUI's.
type replayer struct {
	*driver
	tree *tree
	tell harness.Listener
	// subagents maps a call to the transcript of its subagent.
	subagents map[string]string
	// next is the node that the next entry has, and line the number of the present line.
	next, line int32
	done       float64
}

func replay(ctx context.Context, session harness.Saved, tell harness.Listener) error {
	file, err := os.Stat(session.Path)
	if err != nil {
		return err
	}
	size := file.Size()
	r := &replayer{driver: &driver{Dir: session.Dir, Screen: &screen{}}, tell: tell, subagents: map[string]string{}}
	r.tree, err = readTree(ctx, session.Path, size, func(end int64) error {
		return tell(time.Time{}, surveyShare*float64(end)/float64(size), nil)
	})
	if err != nil {
		return err
	}
	for _, path := range subagentFiles(session.Path) {
		r.subagents[spawner(path)] = path
	}
	err = harness.Records(session.Path, size, func(line []byte, end int64) error {
		r.done = surveyShare + (1-surveyShare)*float64(end)/float64(max(size, 1))
		return cmp.Or(ctx.Err(), r.read(line))
	})
	if err != nil {
		return err
	}
	var out events
	if r.Screen.Answered {
		out = r.settle()
	}
	return tell(time.Time{}, 1, append(out, harness.Anchor{ID: r.Anchor}))
}

func (r *replayer) read(line []byte) error {
	r.line++
	at := r.next
	inTree := int(at) < len(r.tree.nodes) && r.tree.nodes[at].line == r.line
	if inTree {
		r.next++
	}
	var e record
	if inTree && r.tree.repeats(at) || !inTree && !bytes.Contains(line, []byte(`"queue-operation"`)) || !decode(line, &e) || e.Sidechain {
		return nil
	}
	if n := r.tree.nodes; inTree && !n[at].onPath {
		// The results of calls made together also lie off the path. Only a prompt begins a branch.
		if parent := r.tree.parent(at); parent >= 0 && n[parent].dropped {
			n[at].dropped = true
			return nil
		}
		if n[at].dropped = e.isPrompt(); n[at].dropped {
			return r.tell(time.Time{}, r.done, append(r.settle(), harness.Notice{Text: "Messages that were taken back here are left out."}))
		}
	}
	out := r.entry(&e.entry, "")
	// A command or a compaction after a turn is no part of it.
	if r.Screen.Answered && slices.ContainsFunc(out, func(event harness.Event) bool { _, is := event.(harness.Notice); return is }) {
		out = append(r.settle(), out...)
	}
	// Older versions saved a reply before they knew why it stopped.
	if said := e.Message; e.Type == "assistant" && said.Stop == "" && !e.Aborted && len(said.Content) > 0 {
		r.Screen.Answered = said.Content[len(said.Content)-1].Type == "text"
	}
	return r.pass(e.time(), out)
}

func (e *entry) isPrompt() bool {
	return e.Type == "user" && !e.Meta && !e.Summary && !slices.ContainsFunc(e.Message.Content, func(b block) bool { return b.Type == "tool_result" })
}

// pass tells events, and after a call that ran a subagent, what that did.
func (r *replayer) pass(at time.Time, out events) error {
	if len(out) == 0 {
		return nil
	}
	if err := r.tell(at, r.done, out); err != nil {
		return err
	}
	for _, event := range out {
		if began, ok := event.(harness.ToolBegan); ok && began.Call.Kind == wire.ToolAgent && began.Key != "" {
			if err := r.subagent(began.Key); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *replayer) subagent(call string) error {
	path := r.subagents[call]
	delete(r.subagents, call)
	file, err := os.Stat(path)
	if err != nil || !file.Mode().IsRegular() {
		return nil
	}
	return harness.Records(path, file.Size(), func(line []byte, _ int64) error {
		var e record
		if !decode(line, &e) || e.Type != "user" && e.Type != "assistant" {
			return nil
		}
		return r.pass(e.time(), r.entry(&e.entry, call))
	})
}
