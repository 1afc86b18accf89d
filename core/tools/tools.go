// Package tools offers operations to agents over MCP. It only translates: the
// declarations come from wire, and the daemon decides who may do what.
package tools

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"osmia/core/client"
	"osmia/core/wire"
)

// keyField is the idempotency key, which is made here so that a retry reuses it.
const keyField = "key"

// Invoke performs an operation on behalf of the calling agent.
type Invoke func(ctx context.Context, op wire.Spec, input json.RawMessage) (json.RawMessage, error)

type tool struct {
	wire.Spec
	input reflect.Type
	// words turns the operation's output into what the agent, and a reader of the log, is told.
	words func(json.RawMessage) (string, error)
}

func offer[In, Out any](op wire.Op[In, Out], words func(Out) string) tool {
	return tool{op.Spec, reflect.TypeFor[In](), func(output json.RawMessage) (string, error) {
		var out Out
		err := json.Unmarshal(output, &out)
		return words(out), err
	}}
}

var offered = []tool{
	offer(wire.AddCallback, func(s wire.Schedule) string {
		return "Scheduled for " + s.Due.Format("Mon 2 Jan 2006 15:04:05 -07:00") + ". The prompt will arrive here by itself."
	}),
}

// Names lists the tools.
func Names() (names []string) {
	for _, t := range offered {
		names = append(names, t.Tool)
	}
	return names
}

// NewServer makes an MCP server whose tools call invoke.
func NewServer(invoke Invoke) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "osmia", Version: wire.Version}, nil)
	for _, t := range offered {
		schema := huma.SchemaFromType(huma.NewMapRegistry("#/$defs/", huma.DefaultSchemaNamer), t.input)
		delete(schema.Properties, keyField)
		server.AddTool(&mcp.Tool{Name: t.Tool, Description: t.Summary, InputSchema: schema},
			func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				output, err := t.call(ctx, invoke, request.Params.Arguments)
				result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: output}}}
				if err != nil {
					result = &mcp.CallToolResult{}
					result.SetError(err)
				}
				return result, nil
			})
	}
	return server
}

func (t tool) call(ctx context.Context, invoke Invoke, arguments json.RawMessage) (string, error) {
	var fields map[string]any
	if json.Unmarshal(arguments, &fields) != nil || fields == nil {
		return "", wire.Errorf(wire.Invalid, "the arguments are missing or are not an object; see the tool's schema")
	}
	fields[keyField] = rand.Text()
	input, err := json.Marshal(fields)
	if err != nil {
		return "", err
	}
	output, err := invoke(ctx, t.Spec, input)
	if err != nil {
		return "", err
	}
	return t.words(output)
}

// ServeStdio serves one harness. A call waits out a restart of the daemon.
func ServeStdio(ctx context.Context, daemon *client.Client) error {
	return NewServer(func(ctx context.Context, op wire.Spec, input json.RawMessage) (json.RawMessage, error) {
		return client.Persist(ctx, daemon, wire.Op[json.RawMessage, json.RawMessage]{Spec: op}, input)
	}).Run(ctx, &mcp.StdioTransport{})
}
