package testbed

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"osmia/core/harness/demo/script"
)

// DefaultReply is what the model says when its script leaves it nothing to say.
const DefaultReply = "Done."

// Model is a scripted stand-in for Anthropic's Messages API. It follows the directives
// in the latest prompt (see package script), going on after each tool result.
type Model struct {
	URL string

	server   *httptest.Server
	mu       sync.Mutex
	scripts  map[string]string
	requests []Request
}

// NewModel serves a model on loopback until Close.
func NewModel() *Model {
	m := &Model{scripts: map[string]string{}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", m.answer)
	m.server = httptest.NewServer(routes)
	m.URL = m.server.URL
	return m
}

// Close ends the replies under way and stops serving.
func (m *Model) Close() {
	m.server.CloseClientConnections()
	m.server.Close()
}

// On gives directives to prompts that have none and contain phrase. The longest matching phrase wins.
func (m *Model) On(phrase string, directives ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[phrase] = strings.Join(directives, "\n")
}

// Requests lists what the model has been sent, in order.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *Model) answer(w http.ResponseWriter, r *http.Request) {
	var request Request
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		refuse(w, err)
		return
	}
	m.mu.Lock()
	m.requests = append(m.requests, request)
	m.mu.Unlock()
	steps, err := m.next(request)
	if err != nil {
		refuse(w, err)
		return
	}
	stream(r.Context(), w, request.Model, steps)
}

// next is the stretch of the script that answers request: from the last tool call made, through the next one.
func (m *Model) next(request Request) ([]script.Step, error) {
	steps, err := m.script(request)
	if err != nil {
		return nil, err
	}
	for range request.Calls() {
		steps = steps[slices.IndexFunc(steps, isCall)+1:]
	}
	if i := slices.IndexFunc(steps, isCall); i >= 0 {
		steps = steps[:i+1]
	} else if !slices.ContainsFunc(steps, func(step script.Step) bool { return step.Speaks() }) {
		steps = append(steps, script.Step{Verb: script.Say, Text: DefaultReply})
	}
	for _, step := range steps {
		switch step.Verb {
		case script.Fail:
			return nil, errors.New(step.Text)
		case script.Big, script.Garbage, script.Exit, script.Deaf:
			return nil, errors.New("only the demo agent can !" + string(step.Verb))
		}
	}
	return steps, nil
}

func (m *Model) script(request Request) ([]script.Step, error) {
	// A request with no tools is the harness's own side job, such as a title, and only quotes the prompt.
	if len(request.Tools) == 0 {
		return nil, nil
	}
	prompt := request.Prompt()
	if steps, err := script.Parse(prompt); err != nil || len(steps) > 0 {
		return steps, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	best := ""
	for phrase := range m.scripts {
		if len(phrase) > len(best) && strings.Contains(prompt, phrase) {
			best = phrase
		}
	}
	return script.Parse(m.scripts[best])
}

func refuse(w http.ResponseWriter, err error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	_ = json.NewEncoder(w).Encode(object{"type": "error", "error": object{"type": "invalid_request_error", "message": err.Error()}})
}
