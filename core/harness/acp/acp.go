// Package acp drives an agent that speaks the Agent Client Protocol on stdio.
// It takes the protocol's types from the SDK, but not its connection, whose state
// could not outlive the daemon.
package acp

import (
	"encoding/json"
	"maps"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"osmia/core/harness"
	"osmia/core/wire"
)

type events = []harness.Event

// Harness describes the ACP agent that command runs.
func Harness(name, label string, command []string) harness.Harness {
	return harness.Harness{
		HarnessKind: wire.HarnessKind{Name: name, Label: label, Sight: wire.SeesAsked},
		Program:     command[0],
		Command: func(launch harness.Launch) (argv, env []string) {
			return append([]string{launch.Program}, command[1:]...), nil
		},
		NewDriver: func() harness.Driver {
			return &driver{Tools: map[string]*tool{}, Asked: map[string][]sdk.PermissionOption{}}
		},
	}
}

// The client has one request open at a time, so its method is all that a response needs.
type driver struct {
	Launch  harness.Launch
	Session sdk.SessionId
	LastID  int
	Method  string
	// Unconfirmed is set from a prompt until the first sign of work on it. ACP has no receipt.
	Unconfirmed bool
	// Streaming is the kind of text that is open.
	Streaming wire.Kind
	Tools     map[string]*tool
	// Asked holds the options of each open permission request, by its JSON id.
	Asked map[string][]sdk.PermissionOption
}

type message struct {
	Version string            `json:"jsonrpc"`
	ID      json.RawMessage   `json:"id,omitempty"`
	Method  string            `json:"method,omitempty"`
	Params  json.RawMessage   `json:"params,omitempty"`
	Result  json.RawMessage   `json:"result,omitempty"`
	Error   *sdk.RequestError `json:"error,omitempty"`
}

func write(m message) harness.Event {
	m.Version = "2.0"
	return harness.WriteJSON(m)
}

func encode(value any) json.RawMessage { return harness.WriteJSON(value).Line }

func (d *driver) call(method string, params any) harness.Event {
	d.LastID++
	d.Method = method
	return write(message{ID: encode(d.LastID), Method: method, Params: encode(params)})
}

func (d *driver) Start(launch harness.Launch) events {
	d.Launch = launch
	return events{d.call(sdk.AgentMethodInitialize, sdk.InitializeRequest{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		ClientInfo:      &sdk.Implementation{Name: "osmia", Version: wire.Version},
	})}
}

func (d *driver) Prompt(in harness.Input) events {
	d.Unconfirmed = true
	return events{d.call(sdk.AgentMethodSessionPrompt, sdk.PromptRequest{SessionId: d.Session, Prompt: []sdk.ContentBlock{sdk.TextBlock(in.Text)}})}
}

func (d *driver) Interrupt() events {
	out := events{write(message{Method: sdk.AgentMethodSessionCancel, Params: encode(sdk.CancelNotification{SessionId: d.Session})})}
	for _, id := range slices.Sorted(maps.Keys(d.Asked)) {
		out = append(out, d.choose(id, ""), harness.Withdrawn{ID: id})
	}
	return out
}

// Answer only ever answers for once: Always lives in the gate.
func (d *driver) Answer(request string, decision harness.Decision) events {
	if decision.Verdict == harness.Allow {
		return events{d.choose(request, sdk.PermissionOptionKindAllowOnce)}
	}
	return events{d.choose(request, sdk.PermissionOptionKindRejectOnce)}
}

func (d *driver) choose(request string, kind sdk.PermissionOptionKind) harness.Event {
	outcome := map[string]string{"outcome": "cancelled"}
	for _, option := range d.Asked[request] {
		if kind != "" && option.Kind == kind {
			outcome = map[string]string{"outcome": "selected", "optionId": string(option.OptionId)}
		}
	}
	delete(d.Asked, request)
	return write(message{ID: json.RawMessage(request), Result: encode(map[string]any{"outcome": outcome})})
}

func (d *driver) Read(line []byte) events {
	var m message
	if json.Unmarshal(line, &m) != nil {
		return nil
	}
	switch {
	case m.Method == sdk.ClientMethodSessionUpdate:
		return d.update(m.Params)
	case m.ID == nil:
		return nil
	case m.Method == sdk.ClientMethodSessionRequestPermission:
		return d.permission(m)
	case m.Method != "":
		return events{write(message{ID: m.ID, Error: sdk.NewMethodNotFound(m.Method)})}
	default:
		return d.response(m)
	}
}
