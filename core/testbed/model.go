package testbed

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"osmia/core/harness/demo/script"
)

// DefaultReply is what the model says when its script leaves it nothing to say.
const DefaultReply = "Done."

// GoalCheck is the phrase of the request with which Claude Code asks whether a goal is met. By default it is.
const GoalCheck = "has the following stopping condition been satisfied?"

// Model is a scripted stand-in for Anthropic's Messages API. It follows the directives
// in the latest prompt (see package script), going on after each tool result.
type Model struct {
	URL string

	server   *httptest.Server
	mu       sync.Mutex
	scripts  phrases
	jobs     phrases
	requests []Request
	filled   atomic.Int64
}

// Fill sets how many tokens the Messages API says that each request held.
func (m *Model) Fill(tokens int64) { m.filled.Store(tokens) }

// phrases maps a phrase to what the model does with a prompt that contains it.
type phrases map[string]string

// usageLimit is the error of a !limit, for each API to word in its own way.
type usageLimit struct{ resets time.Time } //nolint:errname // It is named for what the APIs call it.

func (usageLimit) Error() string { return "You have reached your usage limit." }

// NewModel serves a model on loopback until Close.
func NewModel() *Model {
	m := &Model{scripts: phrases{}, jobs: phrases{GoalCheck: `{"ok":true,"reason":"It is done."}`}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", m.answer)
	routes.HandleFunc("POST /v1/chat/completions", m.answerChat)
	routes.HandleFunc("POST /v1/responses", m.answerResponses)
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

// OnJob answers requests that have no tools and contain phrase. The reply is text, or directives such as !fail.
func (m *Model) OnJob(phrase, reply string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.jobs[phrase] = reply
}

// Requests lists what the model has been sent, in order.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *Model) record(request Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, request)
}

func (m *Model) answer(w http.ResponseWriter, r *http.Request) {
	var request Request
	var err error
	if request.Raw, err = decodeBody(r, &request); err != nil {
		refuse(w, err)
		return
	}
	m.record(request)
	steps, err := m.next(request, isCall)
	if err != nil {
		refuse(w, err)
		return
	}
	stream(r.Context(), w, request.Model, cmp.Or(m.filled.Load(), InputTokens), steps)
}

// next is the stretch of the script that answers request: from the last tool call made, through the next one.
// isCall tells which steps are tool calls in the harness that asks.
func (m *Model) next(request Request, isCall func(script.Step) bool) ([]script.Step, error) {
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
		case script.Limit:
			return nil, usageLimit{time.Now().Add(time.Duration(step.N) * time.Second)}
		case script.Big, script.Garbage, script.Exit, script.Deaf:
			return nil, errors.New("only the demo agent can !" + string(step.Verb))
		}
	}
	return steps, nil
}

func (m *Model) script(request Request) ([]script.Step, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// A request with no tools is a Job or the harness's own side request, and only quotes the user's directives.
	if len(request.Tools) == 0 {
		reply := m.jobs.match(strings.Join(request.Prompts(), "\n"))
		if reply == "" || strings.HasPrefix(reply, "!") {
			return script.Parse(reply)
		}
		return []script.Step{{Verb: script.Say, Text: reply}}, nil
	}
	prompt := request.Prompt()
	if steps, err := script.Parse(prompt); err != nil || len(steps) > 0 {
		return steps, err
	}
	return script.Parse(m.scripts.match(prompt))
}

// match is what goes with the longest phrase in prompt.
func (p phrases) match(prompt string) string {
	best := ""
	for phrase := range p {
		if len(phrase) > len(best) && strings.Contains(prompt, phrase) {
			best = phrase
		}
	}
	return p[best]
}

func refuse(w http.ResponseWriter, err error) {
	status, kind := http.StatusBadRequest, "invalid_request_error"
	if limit, limited := errors.AsType[usageLimit](err); limited {
		status, kind = http.StatusTooManyRequests, "rate_limit_error"
		w.Header().Set("Anthropic-Ratelimit-Unified-Status", "rejected")
		w.Header().Set("Anthropic-Ratelimit-Unified-Representative-Claim", "five_hour")
		w.Header().Set("Anthropic-Ratelimit-Unified-Reset", strconv.FormatInt(limit.resets.Unix(), 10))
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(object{"type": "error", "error": object{"type": kind, "message": err.Error()}})
}
