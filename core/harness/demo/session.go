package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coder/acp-go-sdk"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"osmia/core/wire"
)

// session is a folder to work in, and the MCP server that came with it. Its client makes one request at a time.
type session struct {
	id      acp.SessionId
	dir     string
	servers []acp.McpServer
	chosen  map[acp.SessionConfigId]acp.SessionConfigValueId
	// tokens is all that it has used, and held how many are in its context.
	tokens, held int64
}

func (s *session) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.dir, name)
}

// callTool calls a tool of the session's MCP server, and returns the text of its result.
// The server runs only for the call, so fifty idle agents are fifty processes.
func (s *session) callTool(ctx context.Context, name string, arguments any) (string, error) {
	server, err := s.connect(ctx)
	if err != nil {
		return "", err
	}
	defer func() { _ = server.Close() }()
	result, err := server.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, content := range result.Content {
		if part, ok := content.(*mcp.TextContent); ok {
			text.WriteString(part.Text)
		}
	}
	if result.IsError {
		return "", errors.New(text.String())
	}
	return text.String(), nil
}

func (s *session) connect(ctx context.Context) (*mcp.ClientSession, error) {
	i := slices.IndexFunc(s.servers, func(server acp.McpServer) bool { return server.Stdio != nil })
	if i < 0 {
		return nil, errors.New("the session names no MCP server on stdio")
	}
	server := s.servers[i].Stdio
	command := exec.CommandContext(ctx, server.Command, server.Args...)
	command.Dir, command.Env, command.Stderr = s.dir, os.Environ(), os.Stderr
	for _, variable := range server.Env {
		command.Env = append(command.Env, variable.Name+"="+variable.Value)
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "osmia-demo", Version: wire.Version}, nil)
	connection, err := client.Connect(ctx, &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		return nil, fmt.Errorf("starting the MCP server %s: %w", server.Name, err)
	}
	return connection, nil
}
