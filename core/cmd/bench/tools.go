package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"osmia/core/testbed"
)

// toolCall sets a tool beside the command that an agent would run in its place.
func toolCall(ctx context.Context) ([]row, error) {
	return inProfile(func(p *testbed.Profile) (_ []row, err error) {
		if _, err := p.Output(ctx, "thread", "new", "--harness", "demo"); err != nil {
			return nil, err
		}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, &mcp.CommandTransport{Command: p.Command(ctx, "mcp")}, nil)
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, session.Close()) }()
		medians, err := interleave(50, timed(func() error {
			result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "list_threads"})
			if err == nil && result.IsError {
				err = fmt.Errorf("the tool failed: %+v", result.Content[0])
			}
			return err
		}), timed(osmia(ctx, p, "thread", "list")))
		if err != nil {
			return nil, err
		}
		return []row{{
			what: "An MCP tool call: list_threads", ours: medians[0], baseline: medians[1], unit: "ms", against: "the CLI's list",
			target: "faster", met: medians[0] < medians[1],
		}}, nil
	})
}
