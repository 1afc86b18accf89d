package codex

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"osmia/core/harness"
	"osmia/core/wire"
)

// savedItem is an item as a rollout spells it. The fields here replace those of the same name.
type savedItem struct {
	item
	Command  []string
	Thoughts []string `json:"summary_text"`
	Output   string   `json:"aggregated_output"`
	Exit     int      `json:"exit_code"`
	Changes  map[string]struct {
		Type, Content string
		Diff          string `json:"unified_diff"`
		MovePath      string `json:"move_path"`
	}
}

func (t *translator) item(saved *savedItem) events {
	it := &saved.item
	if it.Type == "" {
		return nil
	}
	it.Type = strings.ToLower(it.Type[:1]) + it.Type[1:]
	it.Command, it.Summary, it.AggregatedOutput, it.ExitCode = script(saved.Command), saved.Thoughts, saved.Output, saved.Exit
	for _, path := range slices.Sorted(maps.Keys(saved.Changes)) {
		found := saved.Changes[path]
		ch := change{Path: path, Diff: found.Content + found.Diff}
		ch.Kind.Type, ch.Kind.MovePath = found.Type, found.MovePath
		it.Changes = append(it.Changes, ch)
	}
	switch it.Type {
	case "userMessage":
		return events{harness.Typed{Text: typed(it)}}
	case "agentMessage", "plan":
		return t.itemCompleted("", &item{Type: "agentMessage", Text: it.Text + typed(it)})
	case "reasoning", "contextCompaction":
		return t.itemCompleted("", it)
	}
	if _, isCall := t.itemCall(&item{Type: it.Type}); !isCall {
		return nil
	}
	// The item describes the call better than the model's words did.
	delete(t.Calls, it.ID)
	return append(t.callStarted("", it), t.callCompleted(it)...)
}

// script is a command without the shell that ran it.
func script(words []string) string {
	if len(words) == 3 && (words[1] == "-lc" || words[1] == "-c") {
		return words[2]
	}
	return strings.Join(words, " ")
}

// modelCall is a tool call as the model made it, or the result that it was given.
type modelCall struct {
	Call                              string `json:"call_id"`
	Name, Namespace, Arguments, Input string
	// Output is text, or a list of parts.
	Output any
	Action struct{ Query string }
}

// carriers only convey commands, which have items of their own in a paginated rollout.
var carriers = []string{"exec", "wait", "write_stdin"}

func (t *translator) response(kind string, m *modelCall) events {
	switch kind {
	case "function_call", "custom_tool_call":
		if t.paginated && slices.Contains(carriers, m.Name) {
			return nil
		}
		t.Calls[m.Call], t.answered = &call{Call: t.describe(m)}, false
		return t.began(m.Call)
	case "function_call_output", "custom_tool_call_output":
		c := t.Calls[m.Call]
		if c == nil {
			return nil
		}
		end, running := ending(m)
		if running && t.paginated {
			return nil
		}
		delete(t.Calls, m.Call)
		return events{end}
	case "web_search_call":
		if !t.paginated {
			return t.item(&savedItem{item: item{Type: "WebSearch", ID: kind, Query: m.Action.Query}})
		}
	}
	return nil
}

func (t *translator) describe(m *modelCall) harness.Call {
	var input object
	var run struct {
		Cmd     string
		Command any
	}
	decodeInto([]byte(m.Arguments), &input)
	decodeInto([]byte(m.Arguments), &run)
	switch {
	case m.Name == "apply_patch":
		patch, _ := input["input"].(string)
		return t.editCall(parsePatch(m.Input+patch), "")
	case m.Name == "shell":
		var argv struct{ Command []string }
		decodeInto([]byte(m.Arguments), &argv)
		return shellCall(script(argv.Command), "")
	case m.Name == "exec_command" || m.Name == "shell_command":
		command, _ := run.Command.(string)
		return shellCall(run.Cmd+command, "")
	case m.Input != "":
		return harness.Call{Kind: wire.ToolOther, Name: m.Name, Summary: m.Name, Input: m.Input}
	case strings.HasPrefix(m.Namespace, "mcp__"):
		return t.hookedCall(strings.TrimSuffix(m.Namespace, "__")+"__"+m.Name, input, "")
	default:
		return t.hookedCall(m.Name, input, "")
	}
}

// preamble is what Codex puts before a command's output, for the model.
var (
	preamble   = regexp.MustCompile(`^(?:Chunk ID|Exit code|Wall time): .*\n(?:.*\n){0,4}?Output:\n`)
	exitStatus = regexp.MustCompile(`(?:Exit code:|exited with code) -?[1-9]`)
)

// ending reads a call's result, and says whether its command was still running.
func ending(m *modelCall) (end harness.ToolEnded, running bool) {
	text, _ := m.Output.(string)
	if parts, ok := m.Output.([]any); ok {
		text = typed(&item{Content: parts})
	}
	// The oldest rollouts wrap it in JSON.
	var wrapped struct {
		Output   string
		Metadata *struct {
			Exit int `json:"exit_code"`
		}
	}
	if strings.HasPrefix(text, `{"output":`) && decodeInto([]byte(text), &wrapped) && wrapped.Metadata != nil {
		return harness.ToolEnded{Key: m.Call, Output: wrapped.Output, Failed: wrapped.Metadata.Exit != 0}, false
	}
	head := preamble.FindString(text)
	end = harness.ToolEnded{Key: m.Call, Output: text[len(head):], Failed: exitStatus.MatchString(head)}
	return end, strings.Contains(head, "Process running")
}
