package cli

import (
	"bytes"
	"context"

	"github.com/spf13/cobra"

	"osmia/core/wire"
)

func (a *app) mcpCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "mcp", Short: "Serve Osmia's tools over MCP, on standard input and output",
		Long: "Serve Osmia's tools over MCP, on standard input and output. Osmia gives this to each of its agents.\n" +
			"Any other MCP client may run it too. It then has an agent's rights, and not yours.",
		Example: "  claude mcp add --scope user osmia -- osmia mcp\n  codex mcp add osmia -- osmia mcp --permissions edits",
	}
	ceiling := wire.ModeAsk
	choice[wire.Mode]{&ceiling, []wire.Mode{wire.ModeAsk, wire.ModeEdits, wire.ModeFull}}.addFlag(command, "permissions", "the most that work started by an outside client may do unasked")
	command.RunE = run(func(ctx context.Context, _ []string) error {
		a.client.Outside = ceiling
		return a.wiring.ServeTools(ctx, a.client)
	})
	return command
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
