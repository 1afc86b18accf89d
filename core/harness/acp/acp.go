// Package acp drives an agent that speaks the Agent Client Protocol on stdio.
// It takes the protocol's types from the SDK, but not its connection, whose state
// could not outlive the daemon.
package acp

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"osmia/core/harness"
	"osmia/core/wire"
)

type events = []harness.Event

// Harness describes the ACP agent that command runs. It declares what the protocol can
// carry. A prompt that needs something which this agent lacks fails, and says what.
func Harness(name, label string, command []string) harness.Harness {
	who := agent{label: label, program: command[0]}
	return harness.Harness{
		HarnessKind: wire.HarnessKind{Name: name, Label: label, Sight: wire.SeesAsked, Can: wire.Abilities{
			Fork: true, Plan: true, Questions: true, Todos: true, Images: true, Compact: true, Models: true, Context: true, Cost: true, Tools: true,
		}},
		Program: command[0],
		Command: func(launch harness.Launch) (argv, env []string) {
			return append([]string{launch.Program}, command[1:]...), nil
		},
		NewDriver: func() harness.Driver {
			return &driver{
				agent: who, Tools: map[string]*tool{}, Asked: map[string]asked{},
				Choices: map[category]choice{}, Usual: map[category]string{}, Efforts: map[string][]string{},
			}
		},
		Inspect: func(ctx context.Context, path string, env []string) harness.Condition {
			return who.inspect(ctx, path, command[1:], env)
		},
	}
}

// agent is how messages name it.
type agent struct{ label, program string }

// The client has one request open at a time, so its method is all that a response needs.
type driver struct {
	agent
	Launch  harness.Launch
	Able    abilities
	Session sdk.SessionId
	Ready   bool
	LastID  int
	Method  string

	Choices map[category]choice
	// Usual is what an empty option means: the value that the session began with.
	Usual map[category]string
	// Efforts are those of each model that has been current. ACP lists no others.
	Efforts  map[string][]string
	Commands []wire.Command
	// Pauses counts the calls made only to wait for the commands.
	Pauses int

	// Waiting is the prompt whose options are being set, and Setting the latest of those.
	Waiting *harness.Input
	Setting *setting
	// Unconfirmed is set from a prompt until the first sign of work on it. ACP has no receipt.
	Unconfirmed bool
	Compacting  bool
	// Streaming is the kind of text that is open, and Message the id of the session's latest message.
	Streaming wire.Kind
	Message   string
	Tools     map[string]*tool
	// Asked holds the agent's open requests, by their JSON id.
	Asked map[string]asked
	// Spent is the session's running cost, and Charged what that was before this turn, if known.
	Spent, Charged *float64
}

// asked is a request for permission, with its options, or a form.
type asked struct {
	Options []permissionOption
	Fields  []field
}

type permissionOption struct{ OptionID, Kind string }

type message struct {
	Version string            `json:"jsonrpc"`
	ID      json.RawMessage   `json:"id,omitempty"`
	Method  string            `json:"method,omitempty"`
	Params  json.RawMessage   `json:"params,omitempty"`
	Result  json.RawMessage   `json:"result,omitempty"`
	Error   *sdk.RequestError `json:"error,omitempty"`
}

type object = map[string]any

func write(m message) harness.Write {
	m.Version = "2.0"
	return harness.WriteJSON(m)
}

func encode(value any) json.RawMessage { return harness.WriteJSON(value).Line }

func (d *driver) call(method string, params any) events {
	d.LastID++
	d.Method = method
	return events{write(message{ID: encode(d.LastID), Method: method, Params: encode(params)})}
}

func (d *driver) Start(launch harness.Launch) events {
	d.Launch = launch
	return d.call(sdk.AgentMethodInitialize, greeting())
}

func (d *driver) Interrupt() events {
	if d.Waiting != nil {
		// The answer to the option that is being set ends the turn.
		d.Waiting = nil
		return nil
	}
	out := events{write(message{Method: sdk.AgentMethodSessionCancel, Params: encode(sdk.CancelNotification{SessionId: d.Session})})}
	for _, id := range slices.Sorted(maps.Keys(d.Asked)) {
		result := object{"outcome": object{"outcome": "cancelled"}}
		if d.Asked[id].Fields != nil {
			result = object{"action": "cancel"}
		}
		out = append(out, d.settle(id, result), harness.Withdrawn{ID: id})
	}
	return out
}

// Answer only ever answers for once: Always lives in the gate.
func (d *driver) Answer(request string, decision harness.Decision) events {
	open, found := d.Asked[request]
	if !found {
		return nil
	}
	if open.Fields != nil {
		return events{d.settle(request, fill(open.Fields, decision))}
	}
	kind, outcome := sdk.PermissionOptionKindRejectOnce, object{"outcome": "cancelled"}
	if decision.Verdict == harness.Allow {
		kind = sdk.PermissionOptionKindAllowOnce
	}
	if at := slices.IndexFunc(open.Options, func(option permissionOption) bool { return option.Kind == string(kind) }); at >= 0 {
		outcome = object{"outcome": "selected", "optionId": open.Options[at].OptionID}
	}
	return events{d.settle(request, object{"outcome": outcome})}
}

func (d *driver) settle(request string, result object) harness.Event {
	delete(d.Asked, request)
	return write(message{ID: json.RawMessage(request), Result: encode(result)})
}

func (d *driver) Read(line []byte) events {
	var m message
	if json.Unmarshal(line, &m) != nil {
		return nil
	}
	switch {
	case m.Method == sdk.ClientMethodSessionUpdate:
		return d.update(m.Params)
	case m.Method == sdk.ProtocolMethodCancelRequest:
		return d.withdraw(m.Params)
	case m.ID == nil:
		return nil
	case m.Method == sdk.ClientMethodSessionRequestPermission:
		return d.permission(m)
	case m.Method == sdk.ClientMethodElicitationCreate:
		return d.form(m)
	case m.Method != "":
		return events{write(message{ID: m.ID, Error: sdk.NewMethodNotFound(m.Method)})}
	default:
		return d.response(m)
	}
}

func (d *driver) withdraw(params json.RawMessage) events {
	var cancel struct{ RequestID json.RawMessage }
	_ = json.Unmarshal(params, &cancel)
	id := string(cancel.RequestID)
	if _, open := d.Asked[id]; !open {
		return nil
	}
	delete(d.Asked, id)
	return events{write(message{ID: cancel.RequestID, Error: sdk.NewRequestCancelled(nil)}), harness.Withdrawn{ID: id}}
}
