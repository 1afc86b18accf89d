package cli

import (
	"bytes"
	"context"

	"github.com/spf13/cobra"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: "Serve Osmia's tools over MCP, on standard input and output",
		Long:    "Serve Osmia's tools over MCP, on standard input and output. Osmia gives this to each of its agents.",
		Example: "  osmia mcp",
		RunE:    run(func(ctx context.Context, _ []string) error { return a.wiring.ServeTools(ctx, a.client) }),
	}
}

func (a *app) openAPICommand() *cobra.Command {
	return &cobra.Command{
		Use: "openapi", Short: "Print the API's OpenAPI description",
		Example: "  osmia openapi > osmia.json",
		RunE: func(*cobra.Command, []string) error {
			description, err := a.wiring.Describe()
			if err == nil {
				a.out.printf("%s\n", bytes.TrimSpace(description))
			}
			return err
		},
	}
}
