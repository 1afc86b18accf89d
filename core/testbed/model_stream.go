package testbed

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"

	"osmia/core/harness/demo/script"
	"osmia/core/wire"
)

// InputTokens is what the model says that each request held. Each delta counts as one token of output.
const InputTokens = 100

type object = map[string]any

// reply writes one message as server-sent events. It ignores a failed write, which also ends the request's context.
type reply struct {
	w      http.ResponseWriter
	block  int
	open   bool
	deltas int
}

func stream(ctx context.Context, w http.ResponseWriter, model string, tokens int64, steps []script.Step) {
	w.Header().Set("Content-Type", "text/event-stream")
	r := &reply{w: w}
	r.send("message_start", object{"message": object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": model, "content": []any{},
		"usage": object{"input_tokens": tokens, "output_tokens": 0},
	}})
	reason := "end_turn"
	for _, step := range steps {
		if r.perform(ctx, step) != nil {
			return
		}
		if isCall(step) {
			reason = "tool_use"
		}
	}
	r.end()
	r.send("message_delta", object{"delta": object{"stop_reason": reason}, "usage": object{"output_tokens": r.deltas}})
	r.send("message_stop", object{})
}

func (r *reply) perform(ctx context.Context, step script.Step) error {
	switch step.Verb {
	case script.Hang:
		<-ctx.Done()
		return ctx.Err()
	case script.Say, script.Count:
		if !step.Continues {
			r.begin(object{"type": "text", "text": ""})
		}
		return r.words(ctx, step, "text")
	case script.Think:
		r.begin(object{"type": "thinking", "thinking": "", "signature": ""})
		err := r.words(ctx, step, "thinking")
		r.delta(object{"type": "signature_delta", "signature": "scripted"})
		return err
	default:
		name, input := toolCall(step)
		encoded, err := json.Marshal(input)
		r.begin(object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": name, "input": object{}})
		r.delta(object{"type": "input_json_delta", "partial_json": string(encoded)})
		return err
	}
}

// toolCall is a step as one of Claude Code's tools. The name is empty if the step is no tool call.
func toolCall(step script.Step) (name string, input object) {
	switch step.Verb {
	case script.Run:
		return "Bash", object{"command": step.Text}
	case script.Read:
		return "Read", object{"file_path": step.Path}
	case script.Write:
		return "Write", object{"file_path": step.Path, "content": step.Text}
	case script.Callback:
		return "mcp__osmia__" + wire.CallbackTool, object{"when": step.When, "prompt": step.Text}
	case script.Ask:
		var options []object
		for _, choice := range step.Parts[1:] {
			options = append(options, object{"label": choice, "description": ""})
		}
		return "AskUserQuestion", object{"questions": []object{{"question": step.Parts[0], "header": "Question", "multiSelect": false, "options": options}}}
	case script.Todo:
		var todos []object
		for i, todo := range step.Parts {
			todos = append(todos, object{"content": todo, "activeForm": todo, "status": []string{"completed", "in_progress", "pending"}[min(i, 2)]})
		}
		return "TodoWrite", object{"todos": todos}
	case script.Plan:
		return "ExitPlanMode", object{"plan": step.Text}
	case script.Agent:
		return "Agent", object{"description": "Scripted subagent", "prompt": step.Text, "run_in_background": false}
	case script.Tool:
		// Claude Code tells the model if the input is not what the tool takes.
		_ = json.Unmarshal([]byte(step.Text), &input)
		return step.Path, input
	default:
		return "", nil
	}
}

func isCall(step script.Step) bool {
	name, _ := toolCall(step)
	return name != ""
}

func (r *reply) words(ctx context.Context, step script.Step, field string) error {
	return step.Stream(ctx, func(delta string) error {
		r.delta(object{"type": field + "_delta", field: delta})
		return nil
	})
}

func (r *reply) begin(block object) {
	r.end()
	r.open = true
	r.send("content_block_start", object{"index": r.block, "content_block": block})
}

func (r *reply) delta(delta object) {
	r.deltas++
	r.send("content_block_delta", object{"index": r.block, "delta": delta})
}

func (r *reply) end() {
	if r.open {
		r.send("content_block_stop", object{"index": r.block})
		r.block++
		r.open = false
	}
}

func (r *reply) send(event string, data object) {
	data["type"] = event
	encoded, _ := json.Marshal(data)
	_, _ = fmt.Fprintf(r.w, "event: %s\ndata: %s\n\n", event, encoded)
	_ = http.NewResponseController(r.w).Flush()
}
