// Package demo is a scripted ACP agent, for demo mode, load tests and crash tests.
// It runs no model. It follows a prompt's directives (see package script), and
// answers an ordinary prompt with a short canned scene. It calls only its ACP
// client and the MCP server that the client names.
package demo

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/coder/acp-go-sdk"

	"osmia/core/wire"
)

// EnvRecord names a file to which the agent appends each prompt as it arrives, as a line of JSON.
const EnvRecord = "OSMIA_DEMO_RECORD"

// failureCode is JSON-RPC's internal error.
const failureCode = -32603

// Serve speaks ACP until stdin ends or ctx does.
func Serve(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	a := &agent{life: ctx, ear: &ear{life: ctx, from: stdin}, stdout: stdout, sessions: map[acp.SessionId]*session{}}

	// Requests can arrive before the constructor returns, so they wait on the lock for conn.
	a.mu.Lock()
	a.conn = acp.NewAgentSideConnection(a, stdout, a.ear)
	a.conn.SetLogger(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError})))
	a.mu.Unlock()

	select {
	case <-a.conn.Done():
	case <-ctx.Done():
	}
	cancel()
	a.turns.Lock()
	defer a.turns.Unlock()
	return nil
}

type agent struct {
	unsupported
	life   context.Context
	ear    *ear
	stdout io.Writer
	// turns is shared by the running turns. Serve takes it whole, so that their commands are dead before it returns.
	turns sync.RWMutex

	mu       sync.Mutex
	conn     *acp.AgentSideConnection
	sessions map[acp.SessionId]*session
}

func (a *agent) Initialize(context.Context, acp.InitializeRequest) (acp.InitializeResponse, error) {
	return acp.InitializeResponse{
		ProtocolVersion: acp.ProtocolVersionNumber,
		AgentInfo:       &acp.Implementation{Name: "osmia-demo", Version: wire.Version},
		AgentCapabilities: acp.AgentCapabilities{
			PromptCapabilities:  acp.PromptCapabilities{Image: true},
			SessionCapabilities: acp.SessionCapabilities{Resume: &acp.SessionResumeCapabilities{}},
		},
	}, nil
}

func (a *agent) NewSession(ctx context.Context, request acp.NewSessionRequest) (acp.NewSessionResponse, error) {
	s, err := a.open(ctx, acp.SessionId(rand.Text()), request.Cwd, request.McpServers)
	return acp.NewSessionResponse{SessionId: s.id, ConfigOptions: s.options()}, err
}

// ResumeSession accepts any id, since a session remembers nothing.
func (a *agent) ResumeSession(ctx context.Context, request acp.ResumeSessionRequest) (acp.ResumeSessionResponse, error) {
	s, err := a.open(ctx, request.SessionId, request.Cwd, request.McpServers)
	if err == nil {
		// This tells the client that the cost begins again from nothing.
		err = (&turn{agent: a, session: s}).report(ctx)
	}
	return acp.ResumeSessionResponse{ConfigOptions: s.options()}, err
}

func (a *agent) open(ctx context.Context, id acp.SessionId, dir string, servers []acp.McpServer) (*session, error) {
	s := &session{id: id, dir: dir, servers: servers, chosen: map[acp.SessionConfigId]acp.SessionConfigValueId{}}
	a.mu.Lock()
	a.sessions[id] = s
	a.mu.Unlock()
	return s, a.conn.SessionUpdate(ctx, acp.SessionNotification{SessionId: id, Update: commands()})
}

func (a *agent) find(id acp.SessionId) (*session, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if s := a.sessions[id]; s != nil {
		return s, nil
	}
	return nil, acp.NewRequestError(failureCode, "there is no such session; create or resume it first", nil)
}

// Cancel has nothing to do: the connection cancels the prompt's context.
func (a *agent) Cancel(context.Context, acp.CancelNotification) error { return nil }

func (a *agent) Prompt(ctx context.Context, request acp.PromptRequest) (acp.PromptResponse, error) {
	prompt := promptText(request.Prompt)
	if err := record(prompt); err != nil {
		return acp.PromptResponse{}, err
	}
	s, err := a.find(request.SessionId)
	if err != nil {
		return acp.PromptResponse{}, err
	}
	a.turns.RLock()
	defer a.turns.RUnlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.life, cancel)()

	t := &turn{agent: a, session: s, sawImage: slices.ContainsFunc(request.Prompt, func(b acp.ContentBlock) bool { return b.Image != nil })}
	err = t.answer(ctx, prompt)
	input := int64(len(strings.Fields(prompt)))
	s.spend(input + t.deltas)
	err = cmp.Or(err, t.report(a.life))
	response := acp.PromptResponse{
		StopReason: acp.StopReasonEndTurn,
		Usage:      &acp.Usage{InputTokens: input, OutputTokens: t.deltas, TotalTokens: input + t.deltas},
	}
	switch refusal, worded := errors.AsType[*acp.RequestError](err); {
	case ctx.Err() != nil || errors.Is(err, context.Canceled):
		response.StopReason = acp.StopReasonCancelled
	case worded:
		return acp.PromptResponse{}, refusal
	case err != nil:
		return acp.PromptResponse{}, acp.NewRequestError(failureCode, err.Error(), nil)
	}
	return response, nil
}

func promptText(blocks []acp.ContentBlock) string {
	var texts []string
	for _, block := range blocks {
		if block.Text != nil {
			texts = append(texts, block.Text.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func record(prompt string) error {
	path := os.Getenv(EnvRecord)
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	// The encoder writes once, so agents that share the file never mix their lines.
	return errors.Join(json.NewEncoder(file).Encode(prompt), file.Close())
}
