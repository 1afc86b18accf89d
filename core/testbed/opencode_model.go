package testbed

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"osmia/core/harness/demo/script"
	"osmia/core/wire"
)

// chatRequest is a request to OpenAI's Chat Completions API, which OpenCode uses.
type chatRequest struct {
	Model    string
	Effort   string `json:"reasoning_effort"`
	Tools    []struct{ Function tool }
	Messages []struct {
		Role    string
		Content Content
		Calls   []struct{ Function tool } `json:"tool_calls"`
	}
}

func (c chatRequest) neutral() Request {
	request := Request{Model: c.Model}
	request.Config.Effort = c.Effort
	for _, offered := range c.Tools {
		request.Tools = append(request.Tools, offered.Function)
	}
	for _, m := range c.Messages {
		message := Message{Role: m.Role, Content: m.Content}
		for i, block := range message.Content {
			if block.Type == "image_url" {
				message.Content[i].Type = "image"
			}
		}
		for _, call := range m.Calls {
			message.Content = append(message.Content, Block{Type: "tool_use", Name: call.Function.Name})
		}
		if m.Role == "tool" {
			message = Message{Role: "user", Content: Content{{Type: "tool_result", Content: m.Content}}}
		}
		request.Messages = append(request.Messages, message)
	}
	return request
}

func (m *Model) answerChat(w http.ResponseWriter, r *http.Request) {
	var asked chatRequest
	raw, err := decodeBody(r, &asked)
	if err != nil {
		refuse(w, err)
		return
	}
	request := asked.neutral()
	request.Raw = raw
	m.record(request)
	steps, err := m.next(request, isOpenCodeCall)
	if limit, limited := errors.AsType[usageLimit](err); limited {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(time.Until(limit.resets).Seconds()))))
		w.WriteHeader(http.StatusTooManyRequests)
		_ = json.NewEncoder(w).Encode(object{"error": object{"type": "GoUsageLimitError", "message": limit.Error()}})
		return
	}
	if err != nil {
		refuse(w, err)
		return
	}
	(&chatReply{w: w}).stream(r.Context(), steps)
}

// chatReply writes one completion as server-sent events. It ignores a failed write, which also ends the request's context.
type chatReply struct {
	w      http.ResponseWriter
	deltas int
}

func (r *chatReply) stream(ctx context.Context, steps []script.Step) {
	r.w.Header().Set("Content-Type", "text/event-stream")
	r.send(object{"delta": object{"role": "assistant"}}, nil)
	reason := "stop"
	for i, step := range steps {
		// A plan is the whole reply.
		if i > 0 && steps[i-1].Verb == script.Plan && step.Text == DefaultReply {
			break
		}
		if r.perform(ctx, step) != nil {
			return
		}
		if isOpenCodeCall(step) {
			reason = "tool_calls"
		}
	}
	r.send(object{"delta": object{}, "finish_reason": reason}, object{"prompt_tokens": InputTokens, "completion_tokens": r.deltas})
	_, _ = fmt.Fprint(r.w, "data: [DONE]\n\n")
}

func (r *chatReply) perform(ctx context.Context, step script.Step) error {
	switch step.Verb {
	case script.Hang:
		<-ctx.Done()
		return ctx.Err()
	case script.Say, script.Count, script.Plan:
		return step.Stream(ctx, func(text string) error { return r.delta(object{"content": text}) })
	case script.Think:
		return step.Stream(ctx, func(text string) error { return r.delta(object{"reasoning_content": text}) })
	default:
		name, input := openCodeCall(step)
		encoded, err := json.Marshal(input)
		call := object{"index": 0, "id": "call_" + rand.Text(), "type": "function", "function": object{"name": name, "arguments": string(encoded)}}
		return errors.Join(err, r.delta(object{"tool_calls": []object{call}}))
	}
}

func (r *chatReply) delta(delta object) error {
	r.deltas++
	r.send(object{"delta": delta}, nil)
	return nil
}

func (r *chatReply) send(choice, usage object) {
	encoded, _ := json.Marshal(object{"choices": []object{choice}, "usage": usage})
	_, _ = fmt.Fprintf(r.w, "data: %s\n\n", encoded)
	_ = http.NewResponseController(r.w).Flush()
}

// openCodeCall is a step as one of OpenCode's tools. The name is empty if the step is no tool call.
func openCodeCall(step script.Step) (name string, input any) {
	switch step.Verb {
	case script.Run:
		return "bash", object{"command": step.Text, "description": "Run a command"}
	case script.Read:
		return "read", object{"filePath": step.Path}
	case script.Write:
		return "write", object{"filePath": step.Path, "content": step.Text}
	case script.Callback:
		return "osmia_" + wire.CallbackTool, object{"when": step.When, "prompt": step.Text}
	case script.Agent:
		return "task", object{"description": "Scripted task", "prompt": step.Text, "subagent_type": "general"}
	case script.Tool:
		return step.Path, json.RawMessage(step.Text)
	case script.Ask:
		options := []object{}
		for _, choice := range step.Parts[1:] {
			options = append(options, object{"label": choice, "description": ""})
		}
		return "question", object{"questions": []object{{"question": step.Parts[0], "header": "Question", "options": options}}}
	case script.Todo:
		var todos []object
		for i, text := range step.Parts {
			todos = append(todos, object{"content": text, "status": []string{"completed", "in_progress", "pending"}[min(i, 2)], "priority": "medium"})
		}
		return "todowrite", object{"todos": todos}
	default:
		return "", nil
	}
}

func isOpenCodeCall(step script.Step) bool {
	name, _ := openCodeCall(step)
	return name != ""
}
