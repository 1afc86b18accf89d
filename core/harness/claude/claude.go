// Package claude drives Claude Code over its stream-json protocol.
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

const (
	install = "npm install -g @anthropic-ai/claude-code"
	signIn  = "claude auth login"
)

// Harness describes Claude Code.
func Harness() harness.Harness {
	return harness.Harness{
		HarnessKind: wire.HarnessKind{Name: "claude", Label: "Claude Code", Sight: wire.SeesAll},
		Program:     "claude",
		Install:     install,
		Command:     command,
		NewDriver:   func() harness.Driver { return &driver{} },
		Inspect:     inspect,
	}
}

func command(launch harness.Launch) (args, env []string) {
	// The server gets its variables by inheritance: a command line is public.
	servers := harness.WriteJSON(object{"mcpServers": object{launch.Tools.Name: object{
		"command": launch.Tools.Command[0], "args": launch.Tools.Command[1:], "alwaysLoad": true,
	}}})
	args = []string{
		launch.Program, "-p", "--input-format=stream-json", "--output-format=stream-json", "--verbose", "--include-partial-messages",
		"--permission-prompt-tool=stdio", "--permission-mode=default",
		"--mcp-config=" + strings.TrimSpace(string(servers.Line)),
		// Without the first it asks in plain text. The second keeps its timers in its own memory.
		"--disallowedTools=AskUserQuestion,ScheduleWakeup",
	}
	for _, folder := range launch.Folders[1:] {
		args = append(args, "--add-dir="+folder)
	}
	if launch.Model != "" {
		args = append(args, "--model="+launch.Model)
	}
	if launch.Session != "" {
		args = append(args, "--resume="+launch.Session)
	}
	return args, []string{"CLAUDE_CODE_DISABLE_CRON=1"}
}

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
	var status struct{ LoggedIn bool }
	switch {
	case json.Unmarshal(printed, &status) != nil:
		return harness.Condition{Version: version, Problem: "Claude Code did not say whether it is signed in, and may be too old.", Fix: "claude update"}
	case !status.LoggedIn:
		return harness.Condition{Version: version, Problem: "Claude Code is not signed in.", Fix: signIn}
	default:
		return harness.Condition{Version: version}
	}
}
