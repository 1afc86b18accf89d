package claude

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"osmia/core/harness"
	"osmia/core/platform"
	"osmia/core/wire"
)

func inspect(ctx context.Context, path string, env []string) harness.Condition {
	ask := func(args ...string) ([]byte, error) {
		cmd := exec.CommandContext(ctx, path, args...)
		cmd.Env, cmd.Dir, cmd.WaitDelay = env, platform.Getenv(env, "HOME"), time.Second
		return cmd.Output()
	}
	printed, err := ask("--version")
	if err != nil {
		return harness.Condition{Problem: fmt.Sprintf("%s does not run (%v).", path, err), Fix: install}
	}
	version, _, _ := strings.Cut(strings.TrimSpace(string(printed)), " ")
	// Signed out, it prints its answer and then fails.
	printed, _ = ask("auth", "status")
	var status struct {
		LoggedIn                 bool
		AuthMethod, APIKeySource string
	}
	switch {
	case json.Unmarshal(printed, &status) != nil:
		return harness.Condition{Version: version, Problem: "Claude Code did not say whether it is signed in, and may be too old.", Fix: "claude update"}
	case !status.LoggedIn:
		return harness.Condition{Version: version, Problem: "Claude Code is not signed in.", Fix: signIn}
	case status.APIKeySource == "" && (status.AuthMethod == "claude.ai" || status.AuthMethod == "oauth_token" && platform.Getenv(env, "ANTHROPIC_AUTH_TOKEN") == ""):
		return harness.Condition{Version: version, Billing: wire.BySubscription}
	default:
		// A gateway's token or a cloud account also pays by the token.
		return harness.Condition{Version: version, Billing: wire.ByAPIKey}
	}
}
